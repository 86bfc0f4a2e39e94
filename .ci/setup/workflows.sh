#!/bin/bash
# Installs actionlint, and ShellCheck, with which it reads the workflows' scripts.
set -euo pipefail
prefix=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}/workflows

[ -x "$prefix/bin/actionlint" ] ||
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
    actionlint=1.7.12 shellcheck
