#!/usr/bin/env bash
# Other implementations of keyring messages and password strings: Tink, argon2-cffi, Django and PHP.
# And the database on which the recipes run.
set -euo pipefail
cd "$(dirname "$0")/../.."

environment=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}/application

if ! { command -v php && python3 -c 'import ensurepip'; } >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y php-cli python3-venv
fi

if ! "$environment/bin/python" -c 'import argon2, bcrypt, django, tink' 2>/dev/null; then
  python3 -m venv --clear "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check \
    argon2-cffi==25.1.0 bcrypt==5.0.0 django==5.2.20 tink==1.16.1
fi

[ -e test/ci/application/database/node_modules/.package-lock.json ] ||
  npm ci --prefix test/ci/application/database --ignore-scripts
