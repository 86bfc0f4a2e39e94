# The tests on the systems that .ci/run cannot reach, and React Native's own builds.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  packages:
    name: Build the packages
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/set-up
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the compilers that .ci/run checks
        run: |
          sudo apt-get update -qq && sudo apt-get install -qq llvm-19
          bash .ci/setup/rust.sh
          echo "$HOME/.cache/fleetcipher/rust/bin" >>"$GITHUB_PATH"
      - name: Name this repository, as provenance requires
        run: |
          for folder in . packages/react-native; do
            (cd "$folder" && npm pkg set "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git")
          done
      - run: node scripts/release.js
      - run: node scripts/release/react-native.js
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            target/package/*.tgz
            target/react-native/*.tgz
          if-no-files-found: error

  test:
    name: ${{ matrix.system }}, Node ${{ matrix.node }}, ${{ matrix.build }}
    needs: packages
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system:
          [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
        node: [20, 26]
        build: [release]
        include:
          - { system: ubuntu-24.04, node: 24, build: source }
          - { system: ubuntu-24.04-arm, node: 24, build: source }
          - { system: macos-15, node: 24, build: source }
          - { system: windows-2025, node: 24, build: source }
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: ./.github/actions/set-up
        with:
          node: ${{ matrix.node }}
      - if: matrix.build == 'release'
        uses: actions/download-artifact@v5
        with:
          name: packages
          path: target
      - if: matrix.build == 'release'
        run: tar -xzf target/package/*.tgz --strip-components 1 package/dist
      - if: matrix.build == 'source'
        run: rustup update stable && npm run build
      - name: Require every engine
        run: |
          for engine in native wasm js; do
            FLEETCIPHER_ENGINE=$engine node -p "require('fleetcipher').engine()"
          done
      # With CI set, the tests would insist on the published vectors, which are not in the repository.
      - run: env -u CI node scripts/test.js

  application:
    name: A React Native application for ${{ matrix.platform }}
    needs: packages
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: Android, system: ubuntu-24.04 }
          - { platform: iOS, system: macos-15 }
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - name: Make the application
        run: |
          npx --yes @react-native-community/cli@21 init Minimal --skip-install --skip-git-init
          cd Minimal
          npm install ../package/*.tgz ../react-native/*.tgz
          cat >>index.js <<'JS'
          import 'fleetcipher-react-native';
          import { engine, generateKey, seal } from 'fleetcipher';
          console.log(engine(), seal(generateKey(), new Uint8Array(8)));
          JS
      - if: matrix.platform == 'Android'
        uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - if: matrix.platform == 'Android'
        name: Build, and find the addon's messages in each ABI
        working-directory: Minimal/android
        run: |
          ./gradlew assembleRelease
          unzip -q app/build/outputs/apk/release/app-release.apk 'lib/*'
          for abi in arm64-v8a armeabi-v7a x86 x86_64; do
            grep -rl 'the addon cannot use these arguments' "lib/$abi"
          done
      - if: matrix.platform == 'iOS'
        name: Build, and find the addon's messages for devices and simulators
        working-directory: Minimal/ios
        run: |
          bundle install
          bundle exec pod install
          for sdk in iphoneos iphonesimulator; do
            xcodebuild -quiet -workspace Minimal.xcworkspace -scheme Minimal -configuration Release \
              -sdk "$sdk" -derivedDataPath derived CODE_SIGNING_ALLOWED=NO
            grep -rl 'the addon cannot use these arguments' "derived/Build/Products/Release-$sdk/Minimal.app"
          done
