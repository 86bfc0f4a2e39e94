# The checks that take too long for .ci/run. docs/security.md says what each one shows.
name: Weekly

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  miri:
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install nightly --profile minimal --component miri,rust-src
      - run: npm run check:miri

  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 340
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/set-up
      - run: rustup update stable && npm run build
      - run: npm ci --prefix test/oracles
      - run: cargo install --locked cargo-fuzz@0.13.2
      - name: Go on from the last run's corpus
        uses: actions/cache@v4
        with:
          path: target/checks/corpus
          key: corpus-${{ github.run_id }}
          restore-keys: corpus-
      - run: node checks/fuzz.js --seconds 600
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failing-inputs
          path: |
            target/checks/crash-*
            target/checks/timeout-*
            target/checks/oom-*
