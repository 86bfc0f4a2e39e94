#!/bin/bash
# Clippy on the code that only other systems compile.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}

# lint TOOLCHAIN TARGET
lint() {
  PATH=$tools/$1/bin:$PATH cargo clippy --quiet --locked -p fleetcipher-core -p fleetcipher-node \
    --target "$2" --target-dir "target/clippy-$1" -- -Dwarnings
}

lint rust-cross aarch64-unknown-linux-gnu
lint rust-cross aarch64-apple-ios
lint rust x86_64-pc-windows-msvc
lint rust aarch64-apple-darwin
