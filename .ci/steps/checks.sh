#!/bin/bash
# The machine checks of the Rust core. docs/security.md says what each one shows.
set -euo pipefail
cd "$(dirname "$0")/../.."

(cd checks && cargo fmt --all --check && cargo clippy --quiet --workspace -- -Dwarnings)
node checks/emulate.js
node checks/constant-time.js
