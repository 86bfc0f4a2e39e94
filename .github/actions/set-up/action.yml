name: Set up
description: Installs Node and the project's dependencies, and builds nothing
inputs:
  node:
    description: Node's major version
    default: "26"
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: ${{ inputs.node }}
        package-manager-cache: false
    - run: npm ci --ignore-scripts
      shell: bash
