#!/bin/bash
# Installs the packages that test/ci/node-crypto/ runs on the adapter.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -e test/ci/node-crypto/packages/node_modules/.package-lock.json ] ||
  npm ci --prefix test/ci/node-crypto/packages --ignore-scripts
