// On the addon, a long message of a counter mode is cut into parts that run side by side.

import assert from 'node:assert/strict';
import { createHook } from 'node:async_hooks';
import { availableParallelism } from 'node:os';
import { test } from 'node:test';
import { engine } from 'fleetcipher';
import { aessiv, ctr, gcm, gcmsiv, xaes256gcm } from 'fleetcipher/aes';
import { chacha20poly1305, xchacha20poly1305 } from 'fleetcipher/chacha';
import { xsalsa20poly1305 } from 'fleetcipher/salsa';
import { allocShared } from 'fleetcipher/utils';
import { assertBytes, filled, seeded, withBitFlipped } from '../../support/bytes.js';

const skip = engine().name !== 'native' && 'only the addon has threads';
const MiB = 2 ** 20;
const random = seeded('parts');
const [key, aad] = [random.bytes(32), random.bytes(21)];

const CIPHERS = {
  chacha20poly1305: () => chacha20poly1305(key, filled(12, 1), aad),
  xchacha20poly1305: () => xchacha20poly1305(key, filled(24, 1)),
  xsalsa20poly1305: () => xsalsa20poly1305(key, filled(24, 1)),
  gcm: () => gcm(key, filled(12, 1), aad),
  gcmsiv: () => gcmsiv(key, filled(12, 1), aad),
  xaes256gcm: () => xaes256gcm(key, filled(24, 1), aad),
  aessiv: () => aessiv(key, aad),
  'ctr, which wraps in its first part': () => ctr(key, filled(16, 0xff)),
};

function shared(bytes) {
  const copy = allocShared(bytes.length);
  copy.set(bytes);
  return copy;
}

for (const [name, cipher] of Object.entries(CIPHERS)) {
  test(`async: ${name} in parts gives the bytes of the whole`, { skip }, async () => {
    // Only memory that is copied goes in parts at the shorter length. It is quicker to check.
    const isShared = engine().isa !== 'portable';
    const plaintext = random.bytes((isShared ? 4 : 1) * MiB + 1 + random.below(100_000));
    const sealed = cipher().encrypt(plaintext);
    assertBytes(await cipher().encryptAsync(plaintext), sealed);
    assertBytes(await cipher().decryptAsync(sealed), plaintext);
    if (!isShared) return;
    const output = allocShared(sealed.length);
    assertBytes(await cipher().encryptAsync(shared(plaintext), output), sealed);
    assertBytes(await cipher().decryptAsync(shared(sealed), output), plaintext);
  });
}

test('async: a change in any part is a forgery, and releases nothing', { skip }, async () => {
  for (const cipher of [CIPHERS.chacha20poly1305, CIPHERS.gcm]) {
    const sealed = cipher().encrypt(filled(MiB + 2 ** 17, 7));
    for (const at of [0, MiB / 2, MiB + 2 ** 17 - 1]) {
      const output = new Uint8Array(sealed.length);
      const opening = cipher().decryptAsync(withBitFlipped(sealed, 8 * at), output);
      await assert.rejects(opening, { code: 'ERR_AUTHENTICATION' });
      assertBytes(output, new Uint8Array(sealed.length));
    }
  }
});

test('async: one long message has several threads at once', { skip }, async () => {
  const jobs = new Set();
  let most = 0;
  const hook = createHook({
    init(id, type) {
      if (type === 'fleetcipher') most = Math.max(most, jobs.add(id).size);
    },
    before: (id) => jobs.delete(id),
  }).enable();
  const bytes = allocShared(8 * MiB);
  // On a busy machine the first thread may finish the message before a second is asked for.
  for (let tries = 0; tries < 10 && most < 2; tries++) {
    await CIPHERS.chacha20poly1305().encryptAsync(bytes.subarray(0, -16), bytes);
    await new Promise((resolve) => setImmediate(resolve));
  }
  hook.disable();
  assert.ok(most >= Math.min(2, availableParallelism()), `${most} threads`);
});
