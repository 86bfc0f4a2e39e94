#!/bin/bash
# Installs Rust from conda-forge, with every target of a release, under $FLEETCIPHER_TOOLS.
#
# conda-forge's libraries for two of the targets stop at Rust 1.94, so those get a toolchain of
# their own. With rustup, one toolchain serves all: see docs/platforms.md.
set -euo pipefail
tools=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}

# toolchain FOLDER VERSION TARGET...
toolchain() {
  local prefix=$tools/$1 version=$2 target packages=()
  shift 2
  for target; do packages+=("rust-std-$target=$version"); done
  [ "$(cat "$prefix/.installed" 2>/dev/null)" = "${packages[*]}" ] && return
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
    "rust=$version" "${packages[@]}"
  echo "${packages[*]}" >"$prefix/.installed"
}

toolchain rust 1.96.0 wasm32-unknown-unknown x86_64-pc-windows-msvc aarch64-apple-darwin
toolchain rust-cross 1.94.0 aarch64-unknown-linux-gnu x86_64-apple-darwin
