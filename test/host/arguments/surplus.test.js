// No function drops an argument after its last, where data or protection may have been put.

import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import * as main from 'fleetcipher';
import { poly1305 } from 'fleetcipher/_poly1305';
import { ghash } from 'fleetcipher/_polyval';
import { aegis128l } from 'fleetcipher/aegis';
import * as aes from 'fleetcipher/aes';
import * as chacha from 'fleetcipher/chacha';
import { BinaryFF1, FF1, FF1String } from 'fleetcipher/ff1';
import { blake2b, hashAsync, hmac, hmacAsync, sha256, verifyHmac } from 'fleetcipher/hash';
import { encryptor, unverifiedDecryptor } from 'fleetcipher/incremental';
import * as kdf from 'fleetcipher/kdf';
import * as salsa from 'fleetcipher/salsa';
import * as utils from 'fleetcipher/utils';
import * as web from 'fleetcipher/webcrypto';
import { seeded } from '../../support/bytes.js';

const [key, nonce, iv, long, data] = [32, 12, 16, 24, 48].map(seeded('surplus').bytes);
const sealed = main.seal(key, data);
const { ciphertext, tag } = aes.gcm(key, nonce).encryptDetached(data);
const attached = utils.concatBytes(ciphertext, tag);
const managed = utils.concatBytes(nonce, attached);
const schedule = aes.unsafe.expandKeyLE(key);
const room = () => new Uint8Array(100);

/** Each function, or an object's method by name, with all the arguments that it takes. */
const CALLS = [
  () => [main.generateKey],
  () => [main.seal, key, data, null],
  () => [main.open, key, sealed, null],
  () => [main.sealAsync, key, data, null, null],
  () => [main.openAsync, key, sealed, null, null],
  () => [main.sealMany, key, [data], null],
  () => [main.openMany, key, [sealed], null],
  () => [aes.gcm, key, nonce, null, null],
  () => [aes.gcm, key, iv, null, null],
  () => [aes.gcm.withKey, key, null],
  () => [aes.gcm(key, nonce).encrypt, data, null],
  () => [aes.gcm(key, nonce).decrypt, attached, null],
  () => [aes.gcm(key, nonce).encryptAsync, data, null, null],
  () => [aes.gcm(key, nonce).decryptAsync, attached, null, null],
  () => [aes.gcm(key, nonce).encryptDetached, data, null],
  () => [aes.gcm(key, nonce).decryptDetached, ciphertext, tag, null],
  () => [aes.gcm.withKey(key).encrypt, nonce, data, null],
  () => [aes.gcm.withKey(key).decryptAsync, nonce, attached, null],
  () => [aes.cbc, key, iv, null],
  () => [aes.ecb, key, null],
  () => [aes.ctr(key, iv).encrypt, data, null],
  () => [aes.ctr(key, iv).decryptAsync, data, null, null],
  () => [aes.ctrStream, key, iv],
  () => [aes.ctrStream(key, iv).xor, data, null],
  () => [aes.ctrStream(key, iv).seek, 1],
  () => [aes.cmac, data, key],
  () => [aes.cmac.create, key],
  () => [aes.rngAesCtrDrbg128, key, null],
  () => [method(aes.rngAesCtrDrbg128(key), 'randomBytes'), 1, null],
  () => [method(aes.rngAesCtrDrbg128(key), 'addEntropy'), key, null],
  () => [aes.unsafe.encryptBlock, schedule, iv.slice()],
  () => [aes.unsafe.ctrCounter, schedule, iv.slice(), data, null],
  () => [aegis128l.mac, data, iv, iv, null],
  () => [aegis128l.verifyMac, data, tag, iv, iv, null],
  () => [chacha.xchacha20poly1305, key, long, null, null],
  () => [chacha.chacha20, key, nonce, data, null, 1],
  () => [chacha.chachaStream, key, nonce, null],
  () => [chacha.rngChacha20, key],
  () => [salsa.secretbox, key, long, null, null],
  () => [salsa.salsaStream, key, long, null],
  () => [poly1305.create, key],
  () => [ghash.create, iv, 16],
  ...[() => sha256.create(), () => poly1305.create(key), () => ghash.create(iv)].flatMap((make) => [
    () => [method(make(), 'update'), data],
    () => [method(make(), 'digest')],
    () => [method(make(), 'digestInto'), room()],
  ]),
  () => [sha256, data, null],
  () => [sha256.create],
  () => [blake2b, data, null],
  () => [blake2b.create, null],
  () => [hmac, sha256, key, data, null],
  () => [hmac.create, sha256, key],
  () => [hashAsync, sha256, data, null],
  () => [hmacAsync, sha256, key, data, null],
  () => [verifyHmac, sha256, key, data, tag],
  () => [kdf.hkdf, sha256, key, null, null, 32],
  () => [kdf.hkdfExpand, sha256, key, null, 32],
  ...[kdf.argon2id, kdf.argon2i, kdf.argon2d].map((it) => () => [it, key, iv, { m: 8 }]),
  ...[kdf.argon2idAsync, kdf.argon2iAsync, kdf.argon2dAsync].map((it) => () => [
    it,
    key,
    iv,
    { m: 8 },
  ]),
  ...[kdf.scrypt, kdf.scryptAsync].map((it) => () => [it, key, iv, { N: 2, r: 1, p: 1 }]),
  ...[kdf.pbkdf2, kdf.pbkdf2Async].map((it) => () => [it, sha256, key, iv, { c: 1 }]),
  () => [encryptor, aes.gcm, key, nonce, null],
  () => [encryptor(aes.gcm, key, nonce).update, data, null],
  () => [encryptor(aes.gcm, key, nonce).final],
  () => [unverifiedDecryptor, aes.gcm, key, nonce, null],
  () => [unverifiedDecryptor(aes.ctr, key, iv).final, null],
  () => [FF1, 10, key, null],
  () => [BinaryFF1, key, null],
  () => [FF1String('0123456789', key).encrypt, '123456'],
  () => [utils.managedNonce, aes.gcm, null],
  () => [utils.managedNonce(aes.gcm)(key).encrypt, data, null],
  () => [utils.managedNonce(aes.gcm)(key).decrypt, managed, null],
  () => [utils.managedNonce(aes.gcm)(key).encryptAsync, data, null, null],
  () => [utils.managedNonce(aes.gcm)(key).decryptAsync, managed, null, null],
  () => [utils.randomBytes, 16],
  () => [utils.allocShared, 16],
  () => [utils.utf8ToBytes, 'text'],
  () => [utils.bytesToUtf8, data],
  () => [utils.equalBytes, data, data],
  () => [web.gcm, key, nonce, null],
  () => [web.cbc, key, iv, null],
  () => [web.gcm(key, nonce).encrypt, data],
  () => [web.gcm(key, nonce).decrypt, attached],
  () => [web.managedNonce(web.gcm)(key).encrypt, data],
  () => [web.managedNonce(web.gcm)(key).decrypt, managed],
];

function method(object, name) {
  return object[name].bind(object);
}

async function callWith(make, surplus) {
  const [call, ...args] = make();
  return call(...args, surplus);
}

test('bytes, text and options after the last argument are refused, and nothing is not', async () => {
  for (const [i, make] of CALLS.entries()) {
    await callWith(make, undefined);
    for (const surplus of [room(), 'hex', { aad: data }]) {
      await assert.rejects(
        callWith(make, surplus),
        { code: 'ERR_INVALID_ARGUMENT' },
        `call ${i}, ${make}, takes a surplus ${typeof surplus}`,
      );
    }
  }
});

test('a refused call leaves its message open', () => {
  const message = encryptor(aes.gcm, key, nonce);
  assert.throws(() => message.final(data), /update\(\)/);
  assert.deepEqual([message.update(data), message.final().tag], [ciphertext, tag]);
  const hasher = sha256.create();
  assert.throws(() => hasher.digest(data), /update\(\)/);
  assert.deepEqual(hasher.update(data).digest(), sha256(data));
});

test('a key has one length', () => {
  assert.throws(() => main.generateKey(16), { code: 'ERR_INVALID_ARGUMENT' });
});

test('helpers work as callbacks', async () => {
  const texts = ['a', 'b'];
  const parts = [Uint8Array.of(97), Uint8Array.of(98)];
  assert.deepEqual(texts.map(utils.utf8ToBytes), parts);
  assert.deepEqual(Array.from(parts, utils.bytesToUtf8), texts);
  assert.deepEqual(parts.map(utils.bytesToHex), ['61', '62']);
  assert.deepEqual(await Readable.from(parts).map(utils.bytesToUtf8).toArray(), texts);
  assert.equal([1, 2].map(utils.randomBytes)[1].length, 2);
  assert.equal(texts.map(main.generateKey)[1].length, 32);
  assert.equal(Array.from({ length: 2 }, main.generateKey)[1].length, 32);
  for (const collection of [parts, new Map(Object.entries(parts))]) {
    const hasher = sha256.create();
    collection.forEach(hasher.update, hasher);
    assert.deepEqual(hasher.digest(), sha256(utils.concatBytes(...parts)));
  }
});
