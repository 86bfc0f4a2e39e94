#!/bin/bash
# Installs what the commands in checks/ run under. g++ builds libFuzzer.
set -euo pipefail
tools=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}

missing=()
for package in bochs bochs-term bochsbios vgabios binutils valgrind g++ qemu-user libc6-dev-arm64-cross gcc-aarch64-linux-gnu; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

# Valgrind for 32-bit Arm is only unpacked, so that the system gets no second architecture.
if [ ! -d "$tools/valgrind-armv7" ]; then
  (
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    chmod a+rwx "$work" # apt downloads as a user of its own.
    cd "$work"
    mkdir -p lists/partial "$tools"
    apt=(apt-get -qq -o APT::Architecture=armhf -o APT::Architectures=armhf
      -o Dir::State::Lists="$work/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$work")
    "${apt[@]}" update
    "${apt[@]}" download valgrind
    dpkg-deb --extract valgrind_*.deb "$tools/valgrind-armv7"
  )
fi

fuzzer=$tools/cargo-fuzz
[ -x "$fuzzer/bin/cargo-fuzz" ] || cargo install --quiet --locked --root "$fuzzer" cargo-fuzz@0.13.2
