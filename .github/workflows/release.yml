# Publishes both packages for a tag such as v1.2.3, once the very tarballs have passed on every
# system. npm must know this file and the environment `npm` as each package's trusted publisher.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-24.04
    environment: npm
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: actions/download-artifact@v5
        with:
          name: packages
      # A tag that is not the packages' version finds no file.
      - run: |
          version=${GITHUB_REF_NAME#v}
          npm publish --provenance --access public "./package/fleetcipher-$version.tgz"
          npm publish --provenance --access public "./react-native/fleetcipher-react-native-$version.tgz"
