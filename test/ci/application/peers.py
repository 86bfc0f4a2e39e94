"""Tink, argon2-cffi and Django. Reads a JSON list of calls, and prints the list of their results."""

import base64
import json
import sys

import argon2
import tink
from django.contrib.auth import hashers
from tink import aead, json_proto_keyset_format, secret_key_access

aead.register()


def keyset(keys, current, unprefixed):
    def entry(key_id, key):
        # An XChaCha20Poly1305Key message: field 3, of 32 bytes, is the key.
        value = b"\x1a\x20" + bytes.fromhex(key)
        return {
            "keyId": int(key_id),
            "status": "ENABLED",
            "outputPrefixType": "RAW" if int(key_id) in unprefixed else "TINK",
            "keyData": {
                "typeUrl": "type.googleapis.com/google.crypto.tink.XChaCha20Poly1305Key",
                "keyMaterialType": "SYMMETRIC",
                "value": base64.b64encode(value).decode(),
            },
        }

    text = json.dumps({"primaryKeyId": current, "key": [entry(*key) for key in keys.items()]})
    return json_proto_keyset_format.parse(text, secret_key_access.TOKEN).primitive(aead.Aead)


def encrypt(ring, data, context):
    return keyset(**ring).encrypt(bytes.fromhex(data), context.encode()).hex()


def decrypt(ring, sealed, context):
    try:
        return keyset(**ring).decrypt(bytes.fromhex(sealed), context.encode()).hex()
    except tink.TinkError:
        return None


def new_keyset(text):
    """A keyset that Tink makes itself, as its JSON, and a message under it."""
    handle = tink.new_keyset_handle(aead.aead_key_templates.XCHACHA20_POLY1305)
    exported = json_proto_keyset_format.serialize(handle, secret_key_access.TOKEN)
    return json.loads(exported), handle.primitive(aead.Aead).encrypt(text.encode(), b"").hex()


def hash_password(password, variant, settings):
    return argon2.PasswordHasher(type=argon2.Type[variant], **settings).hash(password)


def verify_password(stored, password):
    try:
        return argon2.PasswordHasher().verify(stored, password)
    except argon2.exceptions.VerifyMismatchError:
        return False


def needs_rehash(stored):
    return argon2.PasswordHasher().check_needs_rehash(stored)


def django_hash(password, name, costs):
    hasher = getattr(hashers, name + "PasswordHasher")()
    vars(hasher).update(costs)
    return hashers.make_password(password, hasher=hasher)


def django_unusable():
    return hashers.make_password(None)


json.dump([globals()[name](*args) for name, *args in json.load(sys.stdin)], sys.stdout)
