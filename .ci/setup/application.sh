#!/usr/bin/env bash
# Other implementations of keyring messages and password strings: Tink, argon2-cffi and PHP.
set -euo pipefail

environment=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}/application

if ! { command -v php && python3 -c 'import ensurepip'; } >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y php-cli python3-venv
fi

if ! "$environment/bin/python" -c 'import argon2, tink' 2>/dev/null; then
  python3 -m venv --clear "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check argon2-cffi==25.1.0 tink==1.16.1
fi
