#!/bin/bash
# Installs what the commands in checks/ run under. g++ builds libFuzzer.
set -euo pipefail

missing=()
for package in bochs bochs-term bochsbios vgabios binutils valgrind g++ qemu-user libc6-dev-arm64-cross gcc-aarch64-linux-gnu; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

fuzzer=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}/cargo-fuzz
[ -x "$fuzzer/bin/cargo-fuzz" ] || cargo install --quiet --locked --root "$fuzzer" cargo-fuzz@0.13.2
