#!/bin/bash
# Installs what test/support/hermes.js needs: React Native's JavaScript tools, and its Android
# libraries, around which test/hermes/host/build.js makes a program for Linux.
set -euo pipefail
cd "$(dirname "$0")/../.."
folder=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}/hermes

# The version of Hermes must be that of the hermes-compiler which test/hermes installs.
archives=(com.facebook.hermes:hermes-android:260318099.0.5 com.facebook.react:react-android:0.87.1)

[ -e test/hermes/node_modules/.package-lock.json ] || npm ci --prefix test/hermes --ignore-scripts

missing=()
for package in clang-19 lld-19 llvm-19 libc++-19-dev libunwind-19-dev cmake make maven unzip qemu-user \
  gcc-aarch64-linux-gnu libc6-dev-arm64-cross; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

if [ "$(cat "$folder/.installed" 2>/dev/null)" != "${archives[*]}" ]; then
  rm -rf "$folder"
  mkdir -p "$folder/downloads/lists/partial"
  (
    cd "$folder/downloads"
    for archive in "${archives[@]}"; do
      mvn --quiet --batch-mode dependency:copy -Dartifact="$archive:aar:release" -DoutputDirectory=.
    done
    unzip -qo '*.aar' 'jni/x86_64/*' 'jni/arm64-v8a/*' 'prefab/modules/*/include/*' -d ..

    # LLVM's unwinder for arm64, by package lists of our own, so that the system's stay as they are.
    arm64=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$PWD/lists"
      -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
    apt-get "${arm64[@]}" update
    apt-get "${arm64[@]}" download libunwind-19-dev
    dpkg-deb --extract libunwind-19-dev_*.deb ../debian-arm64
  )
  rm -r "$folder/downloads"
  echo "${archives[*]}" >"$folder/.installed"
fi

node test/hermes/host/build.js
