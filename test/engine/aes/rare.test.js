// Cases that random inputs would never reach.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { aeskw, aeskwp, cbc, ccm, ctr, ctrStream, ecb, gcm, gcmsiv, xts } from 'fleetcipher/aes';
import {
  assertBytes,
  concat,
  filled,
  hex,
  range,
  seeded,
  toHex,
  withBitFlipped,
} from '../../support/bytes.js';
import {
  blocks,
  FORGED,
  noble,
  nodeAead,
  nodeCipher,
  UNPADDED,
  WRONG_SIZE,
  WRONG_TYPE,
} from './reference.js';

const random = seeded('rare');
const key = random.bytes(32);
const data = random.bytes(1100);
const NONE = new Uint8Array(0);

const toBlock = (value) => hex(BigInt.asUintN(128, value).toString(16).padStart(32, '0'));
const toValue = (block) => BigInt(`0x${toHex(block)}`);

/** `data` under the keystream of the counter blocks that `counterAt` gives. */
function counted(aesKey, counterAt) {
  const stream = blocks(aesKey, concat(...range(0, Math.ceil(data.length / 16)).map(counterAt)));
  return data.map((byte, i) => byte ^ stream[i]);
}

/** The inverse of `map`, an affine map of blocks over GF(2), by Gaussian elimination. */
function inverseOf(map) {
  const constant = toValue(map(toBlock(0n)));
  const basis = [];
  const reduce = (image, source) =>
    basis.reduce(([i, s], [bi, bs]) => ((i ^ bi) < i ? [i ^ bi, s ^ bs] : [i, s]), [image, source]);
  for (let bit = 1n; bit < 2n ** 128n; bit *= 2n) {
    basis.push(reduce(toValue(map(toBlock(bit))) ^ constant, bit));
  }
  return (target) => {
    const block = toBlock(reduce(toValue(target) ^ constant, 0n)[1]);
    assertBytes(map(block), target);
    return block;
  };
}

describe('counters', () => {
  test('CTR carries across 32, 64, 96 and 128 bits at each place in a batch', () => {
    for (const bits of [8n, 32n, 64n, 96n, 128n]) {
      for (const before of range(1, 36)) {
        const first = ((toValue(random.bytes(16)) >> bits) << bits) + (1n << bits) - BigInt(before);
        const expected = counted(key, (i) => toBlock(first + BigInt(i)));
        assertBytes(ctr(key, toBlock(first)).encrypt(data), expected, `${bits} bits`);
        const stream = ctrStream(key, toBlock(first));
        stream.seek(601);
        assertBytes(stream.xor(data.subarray(601)), expected.subarray(601));
      }
    }
  });

  test('CTR carries between the slices of a long message', () => {
    const long = random.bytes(70_000);
    const first = toBlock(2n ** 64n - 4096n);
    assertBytes(ctr(key, first).encrypt(long), nodeCipher('aes-256-ctr', key, first, long));
  });

  test("GCM's counter wraps at 32 bits and leaves the rest alone", () => {
    const hashKey = blocks(key, toBlock(0n));
    const nonceFor = inverseOf((nonce) => noble.ghash(concat(nonce, toBlock(128n)), hashKey));
    for (const before of range(1, 36)) {
      const high = (before % 2 ? toValue(random.bytes(12)) : -1n) << 32n;
      const counterAt = (i) => toBlock(high + BigInt.asUintN(32, BigInt(i - before)));
      const nonce = nonceFor(counterAt(0));
      const sealed = gcm(key, nonce).encrypt(data);
      assertBytes(
        sealed.subarray(0, -16),
        counted(key, (i) => counterAt(i + 1)),
      );
      assertBytes(sealed, nodeAead('gcm', key, nonce, data, NONE));
      assertBytes(gcm(key, nonce).decrypt(sealed), data);
    }
  });

  test("GCM-SIV's counter wraps at 32 bits and leaves the rest alone", () => {
    const nonce = random.bytes(12);
    const halves = range(0, 6).map((i) =>
      blocks(key, concat(Uint8Array.of(i, 0, 0, 0), nonce)).subarray(0, 8),
    );
    const [hashKey, messageKey] = [concat(...halves.slice(0, 2)), concat(...halves.slice(2))];
    const lengths = toBlock((BigInt(8 * data.length) << 64n) + 128n).reverse();
    const aadFor = inverseOf((aad) =>
      noble.polyval.create(hashKey).update(aad).update(data).update(lengths).digest(),
    );
    for (const before of range(1, 36)) {
      const rest = random.bytes(12);
      const counterAt = (i) =>
        concat(
          toBlock(BigInt(i - before))
            .reverse()
            .subarray(0, 4),
          rest,
        );
      // Only half of all blocks can be a tag: those that decrypt to one with a clear top bit.
      let sum;
      do {
        rest.set(random.bytes(12));
        rest[11] |= 0x80;
        sum = noble.ecb(messageKey, UNPADDED).decrypt(counterAt(0));
      } while (sum[15] & 0x80);
      const aad = aadFor(sum.map((byte, i) => byte ^ (nonce[i] ?? 0)));
      const sealed = concat(counted(messageKey, counterAt), counterAt(0));
      assertBytes(gcmsiv(key, nonce, aad).encrypt(data), sealed);
      assertBytes(gcmsiv(key, nonce, aad).decrypt(sealed), data);
    }
  });
});

describe('PKCS#7 padding', () => {
  const iv = random.bytes(16);
  const makers = { cbc: (options) => cbc(key, iv, options), ecb: (options) => ecb(key, options) };

  for (const [name, make] of Object.entries(makers)) {
    test(`${name}: every wrong last byte and every wrong byte of padding, with one message`, () => {
      const tails = [0, ...range(17, 256)].map((byte) => filled(16, byte));
      for (const length of range(2, 17)) {
        for (const at of range(16 - length, 15)) {
          tails.push(withBitFlipped(filled(16, length), 8 * at + (at % 8)));
        }
      }
      const messages = new Set();
      const isPaddingError = (error) => messages.add(error.message) && error.code === 'ERR_PADDING';
      for (const [i, tail] of tails.entries()) {
        const ciphertext = make(UNPADDED).encrypt(concat(filled(16 * (i % 3), tail[15]), tail));
        const output = filled(ciphertext.length + 1, 7);
        assert.throws(() => make().decrypt(ciphertext, output), isPaddingError);
        assertBytes(output, concat(filled(ciphertext.length, 0), filled(1, 7)));
      }
      assert.throws(() => make().decrypt(NONE), isPaddingError);
      assert.equal(messages.size, 1);
    });

    test(`${name}: data that looks like padding, and lengths that are not whole blocks`, () => {
      for (const length of range(0, 33)) {
        const lookalike = filled(length, 16 - (length % 16));
        assertBytes(make().decrypt(make().encrypt(lookalike), new Uint8Array(length)), lookalike);
        if (length % 16 === 0) continue;
        assert.throws(() => make().decrypt(lookalike), WRONG_SIZE);
        assert.throws(() => make(UNPADDED).decrypt(lookalike), WRONG_SIZE);
        assert.throws(() => make(UNPADDED).encrypt(lookalike), WRONG_SIZE);
      }
      assert.throws(() => make({ disablePadding: 1 }), WRONG_TYPE);
      assert.throws(() => make(true), WRONG_TYPE);
      assert.throws(() => make({ other: 1 }), WRONG_TYPE);
    });
  }
});

describe('key wrapping', () => {
  /** Wraps whole halves with any initial value. */
  const wrap = (initial, halves) =>
    halves.length === 8
      ? blocks(key, concat(initial, halves))
      : nodeCipher('id-aes256-wrap', key, initial, halves);
  const initialFor = (length) => hex(`a65959a6${length.toString(16).padStart(8, '0')}`);

  function assertRefused(factory, wrapped) {
    const output = filled(wrapped.length - 8, 7);
    assert.throws(() => factory(key).decrypt(wrapped, output), FORGED);
    assertBytes(output, filled(output.length, 0));
  }

  test('lengths that cannot be wrapped or unwrapped', () => {
    for (const length of range(0, 41)) {
      const bytes = data.subarray(0, length);
      if (length < 16 || length % 8) assert.throws(() => aeskw(key).encrypt(bytes), WRONG_SIZE);
      assert.throws(() => aeskw(key).decrypt(bytes), FORGED);
      assert.throws(() => aeskwp(key).decrypt(bytes), FORGED);
    }
    assert.throws(() => aeskwp(key).encrypt(NONE), WRONG_SIZE);
    // KW has no form for a single half.
    assert.throws(() => aeskw(key).decrypt(wrap(filled(8, 0xa6), filled(8, 1))), FORGED);
  });

  test('each bit of the initial value counts', () => {
    for (const bit of range(0, 64)) {
      assertRefused(aeskw, wrap(withBitFlipped(filled(8, 0xa6), bit), filled(16, 1)));
      assertRefused(aeskwp, wrap(withBitFlipped(initialFor(16), bit), filled(16, 1)));
    }
  });

  test('KWP accepts only a length that ends in the last half, with zeros after it', () => {
    for (const size of [8, 16, 256]) {
      const zeros = filled(size, 0);
      for (const claim of [
        ...range(Math.max(0, size - 17), size + 10),
        0,
        size + 256,
        2 ** 32 - 1,
      ]) {
        const wrapped = wrap(initialFor(claim), zeros);
        if (claim <= size - 8 || claim > size) assertRefused(aeskwp, wrapped);
        else assertBytes(aeskwp(key).decrypt(wrapped), filled(claim, 0));
      }
      for (const claim of range(size - 7, size)) {
        for (const at of range(claim, size)) {
          assertRefused(aeskwp, wrap(initialFor(claim), withBitFlipped(zeros, 8 * at + (at % 8))));
        }
      }
    }
  });
});

describe('XTS', () => {
  const [xtsKey, tweak] = [random.bytes(64), random.bytes(16)];

  test('stealing at each remainder, after any number of blocks', () => {
    const long = random.bytes(65_568);
    for (const whole of [16, 32, 128, 144, 512, 528, 65_552]) {
      for (const remainder of whole > 1000 ? [1, 15] : range(1, 16)) {
        const sector = long.subarray(0, whole + remainder);
        const ciphertext = nodeCipher('aes-256-xts', xtsKey, tweak, sector);
        const memory = sector.slice();
        assertBytes(xts(xtsKey, tweak).encrypt(memory, memory), ciphertext);
        assertBytes(xts(xtsKey, tweak).decrypt(memory, memory), sector);
      }
    }
  });

  test('its limits', () => {
    assert.throws(() => xts(random.bytes(48), tweak), WRONG_SIZE);
    assert.throws(() => xts(xtsKey, tweak).encrypt(filled(15, 0)), WRONG_SIZE);
    assert.throws(() => xts(xtsKey, tweak).decrypt(filled(15, 0)), WRONG_SIZE);
    assert.throws(() => xts(xtsKey, tweak).encrypt(new Uint8Array(2 ** 24 + 1)), {
      code: 'ERR_LIMIT',
    });
    const twice = concat(key, key);
    assert.throws(() => xts(twice, tweak).encrypt(data), WRONG_SIZE);
    assert.equal(xts(twice, tweak).decrypt(data).length, data.length);
  });
});

test("CCM's nonce limits the message", () => {
  const nonce = random.bytes(13);
  const longest = new Uint8Array(65_535);
  assertBytes(ccm(key, nonce).encrypt(longest), nodeAead('ccm', key, nonce, longest, NONE));
  assert.throws(() => ccm(key, nonce).encrypt(new Uint8Array(65_536)), { code: 'ERR_LIMIT' });
});
