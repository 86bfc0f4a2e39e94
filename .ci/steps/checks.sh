#!/bin/bash
# The machine checks of the Rust core. docs/security.md says what each one shows.
set -euo pipefail
cd "$(dirname "$0")/../.."

node checks/emulate.js
node checks/constant-time.js
node checks/fuzz.js --short
