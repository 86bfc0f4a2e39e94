"""For each line of key, nonce, AAD, data and tag length, prints the sealed data and its MAC."""

import sys

import pyaegis

variant = sys.argv[1].removeprefix("aegis").upper()
Cipher = getattr(pyaegis, f"Aegis{variant}")
Mac = getattr(pyaegis, f"AegisMac{variant}")

for line in sys.stdin:
    *fields, tag_length = line.split(",")
    key, nonce, aad, data = map(bytes.fromhex, fields)
    mac = Mac(key, nonce, int(tag_length))
    mac.update(data)
    print(Cipher(int(tag_length)).encrypt(key, nonce, data, aad).hex(), mac.final().hex())
