// Every mode against node:crypto, or noble where Node has none.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { engine } from 'fleetcipher';
import { ccm, gcm } from 'fleetcipher/aes';
import { assertBytes, atOffset, range, seeded } from '../../support/bytes.js';
import { MODES, noble, nodeAead } from './reference.js';

const isJs = engine().name === 'js';

/** The modes whose kernels have wide loops, where every length takes a path of its own. */
const PARALLEL = ['gcm', 'gcmsiv', 'ctr', 'cbc', 'ecb', 'cfb', 'xts'];

for (const mode of MODES) {
  const { name, keyLengths, nonceLength, make, seal, accepts, longest } = mode;
  const random = seeded(name);
  const pool = random.bytes(2 ** 20 + 3);

  function compare(length, turn, aadLength = mode.hasAad ? turn % 41 : 0) {
    const key = random.bytes(keyLengths[turn % keyLengths.length]);
    const [nonce, aad] = [random.bytes(nonceLength), random.bytes(aadLength)];
    const data = pool.subarray(turn % 4, (turn % 4) + length);
    const sealed = seal(key, nonce, data, aad);
    const what = `${length} bytes, ${aadLength} of AAD, ${key.length} of key`;
    const cipher = make(key, nonce, aad);
    if (turn % 5 > 1) {
      assertBytes(cipher.encrypt(data), sealed, what);
      assertBytes(cipher.decrypt(atOffset(sealed, turn % 3)), data, what);
      return;
    }
    const memory = atOffset(sealed, turn % 4);
    memory.set(data);
    assertBytes(cipher.encrypt(memory.subarray(0, length), memory), sealed, `${what}, in place`);
    assertBytes(cipher.decrypt(memory, memory), data, `${what}, in place`);
  }

  describe(`${name} against an outside implementation`, () => {
    // The js engine's widest loop takes 128 bytes, and the others' 512.
    const limit = PARALLEL.includes(name) ? (isJs ? 600 : 2100) : 160;
    test(`every length to ${limit}`, () => {
      for (const [turn, length] of range(0, limit + 1)
        .filter(accepts)
        .entries())
        compare(length, turn);
    });

    test('long messages', () => {
      const most = PARALLEL.includes(name) ? 2 ** 20 : 2 ** 17;
      const lengths = [2048, 2056, 16_384, 16_392, 65_535, 65_536, 66_497, 66_504];
      const drawn = [12, 14, 16].map((bits) => random.below(2 ** bits));
      const all = [...lengths, ...drawn, random.below(isJs ? 2 ** 18 : most)];
      for (const [turn, length] of all.entries()) {
        if (accepts(length) && length <= longest) compare(length, turn);
      }
    });

    if (!mode.hasAad) return;
    test('lengths of AAD', () => {
      // CCM's encoding of the length changes at 65,280.
      const lengths = [...range(0, PARALLEL.includes(name) ? 530 : 50), 65_279, 65_280, 70_001];
      for (const length of lengths) compare(length % 35, length, length);
    });
  });
}

describe('nonce and tag lengths', () => {
  const random = seeded('lengths');
  const [key, data, aad] = [random.bytes(32), random.bytes(100), random.bytes(9)];

  function compare(factory, nonce, options, sealed) {
    const cipher = factory(key, nonce, aad, options);
    assertBytes(cipher.encrypt(data), sealed);
    assertBytes(cipher.decrypt(sealed), data);
    assert.equal(cipher.tagLength, sealed.length - data.length);
    const keyed = factory.withKey(key, { ...options, nonceLength: nonce.length });
    assertBytes(keyed.encrypt(nonce, data, { aad }), sealed);
    assertBytes(keyed.decrypt(nonce, sealed, { aad }), data);
  }

  test('gcm', () => {
    for (const length of [...range(8, 70), 128, 1000, 70_001]) {
      const nonce = random.bytes(length);
      compare(gcm, nonce, {}, noble.gcm(key, nonce, aad).encrypt(data));
    }
    for (const tagLength of [4, 8, 12, 13, 14, 15, 16]) {
      for (const nonce of [random.bytes(12), random.bytes(32)]) {
        const options = { tagLength, allowShortTag: tagLength < 12 };
        compare(gcm, nonce, options, nodeAead('gcm', key, nonce, data, aad, tagLength));
      }
    }
  });

  test('ccm', () => {
    for (const nonce of range(7, 14).map(random.bytes)) {
      for (const tagLength of [4, 6, 8, 10, 12, 14, 16]) {
        compare(ccm, nonce, { tagLength }, nodeAead('ccm', key, nonce, data, aad, tagLength));
      }
    }
  });
});
