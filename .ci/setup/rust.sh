#!/bin/bash
# Installs Rust from conda-forge, with every target of a release, under $FLEETCIPHER_TOOLS.
#
# conda-forge's libraries for some targets stop at Rust 1.94, so those get a toolchain of their own.
# For the rest it has none, and a release builds them from `rust-src`. With rustup, one toolchain
# serves all.
set -euo pipefail
tools=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}

# toolchain FOLDER VERSION COMPONENT...
toolchain() {
  local prefix=$tools/$1 version=$2 component packages=()
  shift 2
  for component; do packages+=("rust-$component=$version"); done
  [ "$(cat "$prefix/.installed" 2>/dev/null)" = "${packages[*]}" ] && return
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
    "rust=$version" "${packages[@]}"
  echo "${packages[*]}" >"$prefix/.installed"
}

toolchain rust 1.96.0 std-{wasm32-unknown-unknown,x86_64-pc-windows-msvc,aarch64-apple-darwin}
toolchain rust-cross 1.94.0 src \
  std-{aarch64-unknown-linux-gnu,x86_64-apple-darwin,x86_64-linux-android,aarch64-apple-ios}
