import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as aes from 'fleetcipher/aes';
import {
  chacha20,
  chacha20poly1305,
  chacha20poly1305orig,
  xchacha20poly1305,
} from 'fleetcipher/chacha';
import { encryptor, unverifiedDecryptor } from 'fleetcipher/incremental';
import { xsalsa20poly1305 } from 'fleetcipher/salsa';
import { managedNonce } from 'fleetcipher/utils';
import {
  assertBytes,
  concat,
  detachedBytes,
  filled,
  seeded,
  withBitFlipped,
} from '../../support/bytes.js';
import { argumentsFor, ONE_PASS, oneShot } from '../../support/incremental.js';

const { cbc, ctr, ecb, gcm } = aes;
const random = seeded('incremental errors');
const [key, iv, nonce] = [32, 16, 12].map(random.bytes);
const REFUSED = { code: 'ERR_INVALID_ARGUMENT' };

/** The rest of the one-shot result. */
function ending(encrypting) {
  const { ciphertext, tag = filled(0) } = encrypting.final();
  return concat(ciphertext, tag);
}

for (const entry of ONE_PASS) {
  const args = argumentsFor(entry, random);
  const data = random.bytes(48);
  const sealed = oneShot(...args).encrypt(data);
  const tagAt = entry.isAead ? data.length : sealed.length;
  const tag = entry.isAead ? sealed.subarray(tagAt) : undefined;

  test(`incremental: ${entry.name} cannot be used after final or destroy`, () => {
    for (const [end, message] of [
      ['final', /already called/],
      ['destroy', /was destroyed/],
    ]) {
      const [encrypting, decrypting] = [encryptor(...args), unverifiedDecryptor(...args)];
      decrypting.update(sealed.subarray(0, tagAt));
      for (const object of [encrypting, decrypting]) {
        const given = object === decrypting ? tag : undefined;
        object[end](given);
        assert.throws(() => object.update(data), { code: 'ERR_DESTROYED', message });
        assert.throws(() => object.final(given), { code: 'ERR_DESTROYED', message });
        object.destroy();
      }
    }
  });

  test(`incremental: ${entry.name} loses nothing to a refused call or a changed argument`, () => {
    const own = [args[0], ...structuredClone(args.slice(1))];
    const encrypting = encryptor(...own);
    for (const bytes of [own[1], own[2], own[3]?.aad]) bytes?.fill(0);
    const piece = data.slice(0, 7);
    const first = encrypting.update(piece);
    piece.fill(0);
    const output = filled(15, 7);
    assert.throws(() => encrypting.update(data, output), REFUSED);
    assertBytes(output, filled(15, 7));
    assert.throws(() => encrypting.update('text'), TypeError);
    assert.throws(() => encrypting.update(detachedBytes(9)), { code: 'ERR_BUFFER_DETACHED' });
    const second = encrypting.update(data.subarray(7));
    assert.equal(second.buffer.byteLength, second.length);
    assertBytes(concat(first, second, ending(encrypting)), sealed);
  });

  if (!entry.isAead) continue;
  test(`incremental: ${entry.name} refuses a forgery, and allows no second guess`, () => {
    for (const bit of [0, 8 * tagAt - 1, 8 * tagAt, 8 * sealed.length - 1]) {
      const forged = withBitFlipped(sealed, bit);
      const decrypting = unverifiedDecryptor(...args);
      decrypting.update(forged.subarray(0, tagAt));
      for (const wrong of [undefined, tag.subarray(1), concat(tag, filled(1))]) {
        assert.throws(() => decrypting.final(wrong), REFUSED);
      }
      assert.throws(() => decrypting.final(forged.subarray(tagAt)), { code: 'ERR_AUTHENTICATION' });
      assert.throws(() => decrypting.final(tag), { code: 'ERR_DESTROYED' });
    }
  });
}

test('incremental: the limit holds over the sum of the pieces', () => {
  const claiming = (length) => Object.defineProperty(filled(1), 'length', { value: length });
  const LIMITS = [
    [gcm, 2 ** 36 - 32],
    [aes.xaes256gcm, 2 ** 36 - 32],
    [chacha20poly1305, 2 ** 38 - 128],
    [xchacha20poly1305, 2 ** 38 - 128],
  ];
  for (const [factory, limit] of LIMITS) {
    for (const create of [encryptor, unverifiedDecryptor]) {
      const object = create(factory, key, filled(factory.nonceLength));
      object.update(filled(60));
      object.update(filled(40));
      assert.throws(() => object.update(claiming(limit - 99)), { code: 'ERR_LIMIT' });
      // One byte less passes the limit, and is stopped by the next check.
      assert.throws(() => object.update(claiming(limit - 100), filled(1)), /"output"/);
    }
  }
});

test('incremental: bad padding and part of a block are errors, as in one call', () => {
  const finalAfter = (object, data) => () => {
    object.update(data);
    object.final();
  };
  const unpadded = { disablePadding: true };
  for (const args of [
    [cbc, key, iv],
    [ecb, key, null],
  ]) {
    for (const data of [
      filled(0),
      filled(32, 0),
      filled(32, 17),
      concat(filled(31), filled(1, 2)),
    ]) {
      const ciphertext = oneShot(...args, unpadded).encrypt(data);
      assert.throws(finalAfter(unverifiedDecryptor(...args), ciphertext), { code: 'ERR_PADDING' });
    }
    const objects = [
      encryptor(...args, unpadded),
      unverifiedDecryptor(...args, unpadded),
      unverifiedDecryptor(...args),
    ];
    for (const object of objects) {
      assert.throws(finalAfter(object, filled(33)), { ...REFUSED, message: /16 bytes, got 33/ });
    }
  }
});

test('incremental: a cipher that is not one-pass is refused with the reason', () => {
  const others = [
    aes.gcmsiv,
    aes.aessiv,
    aes.ccm,
    aes.xts,
    aes.aeskw,
    aes.aeskwp,
    chacha20poly1305orig,
  ];
  for (const cipher of [...others, xsalsa20poly1305, chacha20, managedNonce(gcm), 'gcm', null]) {
    for (const create of [encryptor, unverifiedDecryptor]) {
      assert.throws(() => create(cipher, key, nonce), { ...REFUSED, message: /whole message/ });
    }
  }
});

test('incremental: no argument is ignored', () => {
  const CASES = [
    [/"key"/, gcm, filled(31), nonce],
    [/"key"/, ctr, 'key', iv],
    [/"nonce/, gcm, key, filled(7)],
    [/"nonce/, chacha20poly1305, key, iv],
    [/"nonce"/, cbc, key, null],
    [/"nonce"/, ecb, key, iv],
    [/"options"/, gcm, key, nonce, filled(3)],
    [/"aad"/, gcm, key, nonce, { aad: 'text' }],
    [/"tagLength"/, gcm, key, nonce, { tagLength: 8 }],
    [/"options.AAD"/, gcm, key, nonce, { AAD: iv }],
    [/"options.aad"/, cbc, key, iv, { aad: iv }],
    [/"options.disablePadding"/, ctr, key, iv, { disablePadding: true }],
  ];
  for (const [message, ...args] of CASES) {
    assert.throws(() => encryptor(...args), { ...REFUSED, message });
  }
  assert.throws(() => unverifiedDecryptor(ctr, key, iv).final(iv), /"tag"/);
});

test("incremental: an argument's getter can neither wipe the key nor take the same keystream", () => {
  const data = random.bytes(300);
  const watched = (effect) =>
    Object.defineProperty(data.slice(), 'length', {
      get() {
        effect();
        return data.length;
      },
    });
  const expected = ctr(key, iv).encrypt(data);

  const destroyed = encryptor(ctr, key, iv);
  assertBytes(destroyed.update(watched(destroyed.destroy)), expected);
  assert.throws(() => destroyed.update(data), { code: 'ERR_DESTROYED' });

  const nested = encryptor(ctr, key, iv);
  const reenter = () => {
    assert.throws(() => nested.update(data), REFUSED);
    assert.throws(() => nested.final(), REFUSED);
  };
  assertBytes(nested.update(watched(reenter)), expected);
});
