#!/bin/bash
# Checks the hosted workflows in .github/, which cannot run here.
set -euo pipefail
cd "$(dirname "$0")/../.."

PATH=${FLEETCIPHER_TOOLS:-$HOME/.cache/fleetcipher}/workflows/bin:$PATH actionlint
