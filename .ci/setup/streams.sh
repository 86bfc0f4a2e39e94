#!/usr/bin/env bash
# Vitest, for test/ci/formats/fake-timers.test.js.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -e test/ci/formats/runners/node_modules/.package-lock.json ] ||
  npm ci --prefix test/ci/formats/runners --ignore-scripts
