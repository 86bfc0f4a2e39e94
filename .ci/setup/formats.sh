#!/usr/bin/env bash
# Other implementations of the file formats, and `script`, which gives a command a terminal.
set -euo pipefail

environment=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}/cobblestone

if ! { command -v age && command -v openssl && command -v script && python3 -c 'import ensurepip'; } >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y age bsdutils openssl python3-venv
fi

if ! "$environment/bin/python" -c 'import cryptography.cobblestone' 2>/dev/null; then
  python3 -m venv --clear "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check cryptography==50.0.2
fi
