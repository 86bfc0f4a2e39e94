"""Reads [direction, key, context, input, output] jobs as JSON, and does each with Cobblestone."""

import json
import sys
from pathlib import Path

from cryptography import cobblestone

for direction, key, context, source, target in json.load(sys.stdin):
    key = bytes.fromhex(key)
    cipher = getattr(cobblestone, f"Cobblestone{8 * len(key)}{direction}")(key, context.encode())
    Path(target).write_bytes(cipher.update(Path(source).read_bytes()) + cipher.finalize())
