// Asynchronous calls give what synchronous ones do, on each side of every length at which they
// change their way of working.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine, open, openAsync, seal, sealAsync } from 'fleetcipher';
import * as aegis from 'fleetcipher/aegis';
import * as aes from 'fleetcipher/aes';
import { chacha20poly1305, chacha20poly1305orig, xchacha20poly1305 } from 'fleetcipher/chacha';
import { xsalsa20poly1305 } from 'fleetcipher/salsa';
import { allocShared } from 'fleetcipher/utils';
import { assertBytes, seeded, withBitFlipped } from '../../support/bytes.js';

const KiB = 1024;
const MiB = 1024 * KiB;
const random = seeded('async equality');
const data = random.bytes(4 * MiB + 64);
const aad = random.bytes(21);

const { name: engineName, isa } = engine();
const isNative = engineName === 'native';
/** Without AES instructions, a megabyte of a serial mode would take much of the time for tests. */
const hasFastAes = isNative && isa !== 'portable';

/** Where a call stops being inline, and where its slices end. */
const SHORT_BOUNDARIES = isNative ? [2 * KiB, 16 * KiB, 64 * KiB] : [2 * KiB, 16 * KiB, 20 * KiB];

/** `unit` divides every length that the cipher takes. */
function cipher(factory, { keyLength = 32, nonceLength = factory.nonceLength, ...rest } = {}) {
  const key = random.bytes(keyLength);
  const nonce = nonceLength ? [random.bytes(nonceLength)] : [];
  const last = rest.options ?? (factory.withAAD ? aad : undefined);
  const make = () => factory(key, ...nonce, ...(last ? [last] : []));
  return { unit: 1, factory, key, nonce: nonce[0], make, ...rest };
}

const isSerial = true;
const CIPHERS = {
  chacha20poly1305: cipher(chacha20poly1305),
  xchacha20poly1305: cipher(xchacha20poly1305),
  chacha20poly1305orig: cipher(chacha20poly1305orig),
  xsalsa20poly1305: cipher(xsalsa20poly1305),
  aegis128l: cipher(aegis.aegis128l, { keyLength: 16 }),
  aegis128x2: cipher(aegis.aegis128x2, { keyLength: 16 }),
  aegis128x4: cipher(aegis.aegis128x4, { keyLength: 16 }),
  aegis256: cipher(aegis.aegis256),
  aegis256x2: cipher(aegis.aegis256x2),
  aegis256x4: cipher(aegis.aegis256x4),
  gcm: cipher(aes.gcm),
  'gcm with a long nonce': cipher(aes.gcm, { nonceLength: 80 }),
  gcmsiv: cipher(aes.gcmsiv),
  xaes256gcm: cipher(aes.xaes256gcm),
  aessiv: cipher(aes.aessiv, { nonceLength: 16, isSerial }),
  ccm: cipher(aes.ccm, { isSerial }),
  ctr: cipher(aes.ctr),
  ecb: cipher(aes.ecb),
  cbc: cipher(aes.cbc, { isSerial }),
  'cbc without padding': cipher(aes.cbc, { options: { disablePadding: true }, unit: 16, isSerial }),
  cfb: cipher(aes.cfb, { isSerial }),
  ofb: cipher(aes.ofb, { isSerial }),
  xts: cipher(aes.xts, { nonceLength: 16 }),
  // These take 12 to 16 blocks of AES for each block of data.
  cfb8: cipher(aes.cfb8, { isSlow: true }),
  aeskw: cipher(aes.aeskw, { unit: 8, isSlow: true }),
  aeskwp: cipher(aes.aeskwp, { isSlow: true }),
};

const around = (length, unit) => [length - unit, length, length + unit];

/** The output of each kind, and the input placed for it. `room` suits both directions. */
const PLACES = {
  'new memory': (input) => [input, undefined],
  'a given output': (input, room) => [input, new Uint8Array(room)],
  'in place': (input, room) => within(new Uint8Array(room), input, 0, 0),
  'shifted up': (input, room) => within(new Uint8Array(room + 5), input, 0, 5),
  'shifted down': (input, room) => within(new Uint8Array(room + 5), input, 5, 0),
  'shared, in place': (input, room) => within(allocShared(room), input, 0, 0),
  'shared, apart': (input, room) => within(allocShared(2 * room), input, room, 0),
  'shared, shifted': (input, room) => within(allocShared(room + 5), input, 0, 5),
  'shared input': (input, room) => [within(allocShared(room), input, 0, 0)[0], undefined],
  'shared output': (input, room) => [input, allocShared(room)],
};
const PLACE_NAMES = Object.keys(PLACES);

function within(memory, input, inputAt, outputAt) {
  memory.set(input, inputAt);
  return [memory.subarray(inputAt, inputAt + input.length), memory.subarray(outputAt)];
}

async function compare(make, length, place, options) {
  const plaintext = data.subarray(0, length);
  const sealed = make().encrypt(plaintext);
  const what = `${length} bytes, ${place}`;
  for (const [method, source, expected] of [
    ['encryptAsync', plaintext, sealed],
    ['decryptAsync', sealed, plaintext],
  ]) {
    const [input, output] = PLACES[place](source, length + 40);
    const result = await make()[method](input, output, options);
    assertBytes(result, expected, `${method}, ${what}`);
    assert.equal(result.constructor, Uint8Array);
    if (output) assert.ok(result.buffer === output.buffer, what);
    else assert.equal(result.buffer.byteLength, result.length, what);
  }
}

let turn = 0;
const nextPlace = () => PLACE_NAMES[turn++ % PLACE_NAMES.length];

for (const [name, { make, unit, isSerial, isSlow }] of Object.entries(CIPHERS)) {
  test(`async equals sync: ${name}`, async () => {
    const lengths = [32, ...SHORT_BOUNDARIES.flatMap((length) => around(length, unit))];
    if (isSlow && !hasFastAes) lengths.splice(4, Infinity, 16 * KiB + 16);
    else if (isSlow) lengths.push(MiB + 16);
    else if (hasFastAes) lengths.push(...around(MiB, unit), 2 * MiB + 16, 4 * MiB + 16);
    else if (isSerial || engineName === 'js') lengths.push(64 * KiB + unit);
    else lengths.push(MiB + 16 + unit);
    for (const length of lengths) await compare(make, length, nextPlace());
  });
}

// One each of a tag that is checked first, a tag in front, two passes, and a mode.
for (const name of ['chacha20poly1305', 'xsalsa20poly1305', 'gcmsiv', 'ecb']) {
  test(`async equals sync wherever the output lies: ${name}`, async () => {
    const { signal } = new AbortController();
    const isQuick = hasFastAes || name.endsWith('1305');
    for (const [i, place] of PLACE_NAMES.entries()) {
      await compare(CIPHERS[name].make, 70 * KiB + 1, place, i % 2 ? { signal } : undefined);
      if (!isQuick && i % 4 !== 3) continue;
      await compare(CIPHERS[name].make, MiB + 33, place, i % 2 ? undefined : { signal });
    }
  });
}

test('async equals sync: withKey', async () => {
  for (const [name, { factory, key, nonce }] of Object.entries(CIPHERS)) {
    if (!factory.withKey) continue;
    const keyed = factory.withKey(key, { nonceLength: nonce.length });
    const options = factory.withAAD ? { aad } : {};
    const plaintext = data.subarray(0, 65 * KiB);
    const sealed = keyed.encrypt(nonce, plaintext, options);
    assertBytes(await keyed.encryptAsync(nonce, plaintext, options), sealed, name);
    assertBytes(await keyed.decryptAsync(nonce, sealed, options), plaintext, name);
  }
});

test('async equals sync: associated data around the size of the window', async () => {
  for (const { factory, key, nonce } of [CIPHERS.chacha20poly1305, CIPHERS.gcm]) {
    for (const length of [64 * KiB, 66_496, 66_497, 200_001]) {
      const make = () => factory(key, nonce, data.subarray(7, 7 + length));
      await compare(make, length % 3 ? 100 : 0, nextPlace());
    }
  }
});

test('sealAsync and openAsync agree with seal and open', async () => {
  const { key } = CIPHERS.xchacha20poly1305;
  for (const length of [0, 100, 70 * KiB, MiB + 1]) {
    const plaintext = data.subarray(0, length);
    assertBytes(open(key, await sealAsync(key, plaintext, aad), aad), plaintext);
    const sealed = seal(key, plaintext, aad);
    assertBytes(await openAsync(key, sealed, aad), plaintext);
    await assert.rejects(openAsync(key, sealed), { code: 'ERR_AUTHENTICATION' });
  }
});

test('a failed async decryption gives the error and the output that a sync one does', async () => {
  const names = [
    'chacha20poly1305',
    'xsalsa20poly1305',
    'aegis128l',
    'gcm',
    'ccm',
    'cbc',
    'aeskwp',
  ];
  for (const name of names) {
    const { make, isSlow } = CIPHERS[name];
    for (const length of hasFastAes && !isSlow ? [65 * KiB, MiB + 32] : [3 * KiB]) {
      const sealed = make().encrypt(data.subarray(0, length));
      // In CBC this bit spoils the padding.
      const forged = withBitFlipped(sealed, 8 * (sealed.length - 17) + 7);
      const [expected, output] = [0, 1].map(() => new Uint8Array(sealed.length).fill(7));
      let error;
      assert.throws(
        () => make().decrypt(forged, expected),
        ({ code, message }) => {
          error = { code, message };
          return /^ERR_(AUTHENTICATION|PADDING)$/.test(code);
        },
      );
      await assert.rejects(make().decryptAsync(forged, output), error);
      assertBytes(output, expected, `${name}, ${length} bytes`);
    }
  }
});

test('bad arguments reject, and never throw', async () => {
  const { make } = CIPHERS.chacha20poly1305;
  const invalid = { code: 'ERR_INVALID_ARGUMENT' };
  await assert.rejects(make().encryptAsync('text'), invalid);
  await assert.rejects(make().encryptAsync(aad, new Uint8Array(3)), invalid);
  await assert.rejects(make().encryptAsync(aad, null, { signal: true }), invalid);
  await assert.rejects(make().encryptAsync(aad, null, { singal: null }), invalid);
  const once = make();
  const first = once.encryptAsync(data.subarray(0, 70 * KiB));
  await assert.rejects(once.encryptAsync(aad), { code: 'ERR_CIPHER_ENCRYPT_TWICE' });
  await first;
});

test('allocShared gives zeroed shared memory, and checks its length', () => {
  const bytes = allocShared(100);
  assert.ok(bytes.buffer instanceof SharedArrayBuffer);
  assertBytes(bytes, new Uint8Array(100));
  assert.equal(allocShared(0).length, 0);
  for (const length of [-1, 1.5, Number.NaN, '8', undefined]) {
    assert.throws(() => allocShared(length), { code: 'ERR_INVALID_ARGUMENT' });
  }
});
