#!/usr/bin/env bash
# libaegis, through its Python binding.
set -euo pipefail

environment=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}/pyaegis
"$environment/bin/python" -c 'import pyaegis' 2>/dev/null && exit

if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y python3-venv
fi
python3 -m venv --clear "$environment"
"$environment/bin/pip" install --quiet --disable-pip-version-check pyaegis==0.3.1
