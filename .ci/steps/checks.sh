#!/bin/bash
# The machine checks of the Rust core. docs/security.md says what each one shows.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Most of the time goes on two builds that each keep one core busy, so they run side by side.
node checks/fuzz.js --short &
fuzzing=$!
status=0
node checks/emulate.js || status=1
node checks/constant-time.js || status=1
node checks/trace.js || status=1
node checks/machine.js || status=1
wait "$fuzzing" || status=1

cd checks
cargo fmt --all --check
# Nothing is linked, so libFuzzer need not be compiled again.
CUSTOM_LIBFUZZER_PATH=unused/libfuzzer.a cargo clippy --quiet --locked --release --workspace -- -Dwarnings
exit "$status"
