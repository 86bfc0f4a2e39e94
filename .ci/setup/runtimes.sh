#!/bin/bash
# Installs the runtimes, browsers and emulators that test/runtimes/index.js names.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}

missing=()
for package in chromium firefox-esr webkit2gtk-driver xvfb qemu-user libstdc++6-{arm64,armhf,s390x}-cross libatomic1-armhf-cross musl wine wine64; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

[ -x "$tools/quickjs/bin/qjs" ] ||
  micromamba create --quiet --yes --prefix "$tools/quickjs" --override-channels --channel conda-forge quickjs

# Without links, so that this folder's `node` never stands in for the machine's.
[ -e test/runtimes/node_modules/.package-lock.json ] ||
  npm ci --prefix test/runtimes --ignore-scripts --no-bin-links
