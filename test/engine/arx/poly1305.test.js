import assert from 'node:assert/strict';
import { test } from 'node:test';
import { poly1305 } from 'fleetcipher/_poly1305';
import { assertBytes, concat, filled, hex, range, seeded, toHex } from '../../support/bytes.js';
import { sodium } from './ciphers.js';

const P = 2n ** 130n - 5n;
const CLAMP = 0x0ffffffc0ffffffc0ffffffc0fffffffn;
const TOP = 2n ** 128n;

const toNumber = (bytes) => BigInt(`0x0${toHex(bytes.slice().reverse())}`);
const toBlock = (number) => hex((number % TOP).toString(16).padStart(32, '0')).reverse();
const compare = (message, key) =>
  assertBytes(poly1305(message, key), sodium.crypto_onetimeauth(message, key));

function power(base, exponent) {
  if (exponent === 0n) return 1n;
  return (power((base * base) % P, exponent / 2n) * (exponent % 2n ? base : 1n)) % P;
}

const random = seeded('poly1305');

test('Poly1305 agrees with libsodium at every length to 2,100, and on long messages', () => {
  const data = random.bytes(2 ** 20);
  for (const length of [...range(0, 2101), 66_497, 2 ** 20 - 3]) {
    compare(
      data.subarray(length % 4, (length % 4) + length),
      data.subarray(length % 999, (length % 999) + 32),
    );
  }
});

test('Poly1305 with every limb of the key and the message at its maximum', () => {
  for (const length of [...range(0, 140).map((blocks) => 16 * blocks), 1025, 100_000]) {
    for (const key of [filled(32, 255), concat(toBlock(1n), filled(16, 255)), filled(32, 0)]) {
      compare(filled(length, 255), key);
      compare(filled(length, 0), key);
    }
  }
});

test('Poly1305 with the accumulator next to 2^130 - 5, at the end of a message', () => {
  for (const blocks of [2, 3, 33, 36, 40, 64, 72, 73]) {
    for (const target of [0n, 1n, 4n, 5n, P - 1n, P - 2n, P - 5n, TOP - 1n, TOP]) {
      // Solve for the last block. One in four attempts gives a number that a block can be.
      for (let isSolved = false; !isSolved; ) {
        const key = random.bytes(32);
        const r = toNumber(key.subarray(0, 16)) & CLAMP;
        const start = range(1, blocks).map(() => random.bytes(16));
        const h = start.reduce((sum, block) => ((sum + toNumber(block) + TOP) * r) % P, 0n);
        const last = (((target * power(r, P - 2n)) % P) + P - h) % P;
        isSolved = last >= TOP && last < 2n * TOP;
        if (!isSolved) continue;
        assertBytes(
          poly1305(concat(...start, toBlock(last)), key),
          toBlock(target + toNumber(key.subarray(16))),
        );
      }
    }
  }
});

test('Poly1305 with the accumulator next to 2^130 - 5, in each lane of each width', () => {
  // With r = 1 a lane is the plain sum of its blocks, each with 2^128 added, and 4 * 2^128 = p + 5.
  const key = concat(toBlock(1n), random.bytes(16));
  for (const lanes of [1, 2, 4, 8]) {
    for (const lane of range(0, lanes)) {
      for (const distance of range(-6, 7)) {
        for (const batches of [3, 35, 67]) {
          const message = new Uint8Array(16 * lanes * (batches + 2));
          const others = (BigInt(batches) * TOP) % P;
          message.set(toBlock(P + BigInt(distance) - others), 16 * (lanes * (batches - 1) + lane));
          compare(message, key);
          compare(message.subarray(0, 16 * lanes * batches), key);
        }
      }
    }
  }
});

test('Poly1305 in pieces', () => {
  const [key, message] = [random.bytes(32), random.bytes(80_000)];
  for (const cut of range(0, 70)) {
    const mac = poly1305
      .create(key)
      .update(message.subarray(0, cut))
      .update(message.subarray(cut, 69));
    assertBytes(mac.digest(), poly1305(message.subarray(0, 69), key));
  }
  const mac = poly1305.create(key).update(message.subarray(0, 5)).update(message.subarray(5));
  const output = filled(17, 7);
  mac.digestInto(output);
  assertBytes(output, concat(poly1305(message, key), filled(1, 7)));
  assert.throws(() => mac.update(message), { code: 'ERR_DESTROYED' });
  assert.throws(() => poly1305(message, key.subarray(1)), { name: 'RangeError' });
  assert.throws(() => poly1305('text', key), { name: 'TypeError' });
});
