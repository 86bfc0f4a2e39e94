#!/bin/bash
# The Rust tests of the core on 64-bit Arm, under qemu: NEON, with and without the AES instructions.
set -euo pipefail
cd "$(dirname "$0")/../.."
export PATH=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}/rust-cross/bin:$PATH

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc

# test_on PROCESSOR FILTER...
test_on() {
  CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -cpu $1 -L /usr/aarch64-linux-gnu" \
    CARGO_PROFILE_TEST_DEBUG=false cargo test --quiet --locked --lib -p fleetcipher-core \
    --target aarch64-unknown-linux-gnu --target-dir target/cross -- "${@:2}"
}

test_on cortex-a72 "$@"
# This processor has the DIT flag.
EXPECT_DIT=1 test_on max scrub
