#!/bin/bash
# Installs Metro and Hermes for test/support/hermes.js.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -e test/hermes/node_modules/.package-lock.json ] || npm ci --prefix test/hermes --ignore-scripts
