#!/bin/bash
# Lints the benchmark of the kernels, which is a workspace of its own.
set -euo pipefail
cd "$(dirname "$0")/../../bench/kernels"

cargo fmt --check
cargo clippy --quiet --locked -- -Dwarnings
