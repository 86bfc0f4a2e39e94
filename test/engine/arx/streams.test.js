import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertBytes,
  atOffset,
  concat,
  detachedBytes,
  filled,
  range,
  seeded,
} from '../../support/bytes.js';
import {
  noble,
  opensslKeystream,
  ours,
  STREAM_NONCE_LENGTHS,
  salsaBlock,
  sodium,
} from './ciphers.js';

const random = seeded('streams');
const key = random.bytes(32);
const data = random.bytes(2 ** 20);
const zeros = (length) => new Uint8Array(length);
const LIMIT = { code: 'ERR_LIMIT' };
const INVALID = { code: 'ERR_INVALID_ARGUMENT' };

for (const [name, nonceLength] of Object.entries(STREAM_NONCE_LENGTHS)) {
  const nonce = random.bytes(nonceLength);
  const xor = ours[name];

  test(`${name}: every length to 2,100, and long ones, agree with noble`, () => {
    const expected = noble[name](key, nonce, data, undefined, 7);
    for (const length of [...range(0, 2101), 66_497, random.below(data.length)]) {
      const input = atOffset(data.subarray(0, length), length % 4);
      const output = length % 3 ? input : undefined;
      assertBytes(xor(key, nonce, input, output, 7), expected.subarray(0, length));
    }
  });

  test(`${name}: overlap, the last counter and bad arguments`, () => {
    for (const length of [100, 5000, 70_000]) {
      const expected = xor(key, nonce, data.subarray(3, 3 + length));
      for (const start of [0, 2, 4, 67]) {
        const memory = data.slice(0, length + 100);
        assertBytes(
          xor(key, nonce, memory.subarray(3, 3 + length), memory.subarray(start)),
          expected,
        );
      }
    }
    const first = 2 ** 32 - 21;
    assertBytes(
      xor(key, nonce, zeros(1280), null, first),
      noble[name](key, nonce, zeros(1280), undefined, first),
    );
    const output = filled(1281, 7);
    assert.throws(() => xor(key, nonce, zeros(1281), output, first), LIMIT);
    assert.throws(() => xor(key, nonce, zeros(0), output, 2 ** 32 - 1), LIMIT);
    for (const counter of [-1, 1.5, '1', 1n])
      assert.throws(() => xor(key, nonce, zeros(1), output, counter), INVALID);
    assert.throws(() => xor(key, zeros(16), zeros(1), output), INVALID);
    assert.throws(() => xor(zeros(nonceLength === 8 ? 24 : 16), nonce, zeros(1), output), INVALID);
    assert.throws(() => xor(key, nonce, zeros(1282), output), INVALID);
    assert.throws(() => xor(key, nonce, detachedBytes(5), output), { code: 'ERR_BUFFER_DETACHED' });
    assertBytes(output, filled(1281, 7));
  });
}

const KEYSTREAMS = [
  ['chacha20orig', ours.chachaStream],
  ['chacha20', ours.chachaStream],
  ['xchacha20', ours.chachaStream],
  ['chacha8', ours.chachaStream, { rounds: 8 }],
  ['chacha12', ours.chachaStream, { rounds: 12 }],
  ['salsa20', ours.salsaStream],
  ['xsalsa20', ours.salsaStream],
];

for (const [name, open, options] of KEYSTREAMS) {
  test(`the keystream of ${name} is the same however it is split, and wherever it starts`, () => {
    const nonce = random.bytes(STREAM_NONCE_LENGTHS[name]);
    const expected = noble[name](key, nonce, data.subarray(0, 100_000));
    const { xor, seek } = open(key, nonce, options);
    for (const cut of range(0, 601)) {
      seek(0);
      assertBytes(
        concat(xor(data.subarray(0, cut)), xor(data.subarray(cut, 600))),
        expected.subarray(0, 600),
      );
      seek(BigInt(cut));
      assertBytes(xor(data.subarray(cut, 2 * cut)), expected.subarray(cut, 2 * cut));
    }
    seek(0);
    const memory = data.slice(0, expected.length);
    for (let at = 0; at < memory.length; ) {
      const piece = memory.subarray(at, at + random.below(2 ** random.below(14)));
      at += xor(piece, piece).length;
    }
    assertBytes(memory, expected);
  });
}

test('a counter that reaches 2^32 carries, at each place in a batch', () => {
  const nonce = random.bytes(8);
  const start = 2n ** 32n - 20n;
  const salsa = concat(...range(0, 60).map((i) => salsaBlock(key, nonce, start + BigInt(i))));
  for (const [stream, expected] of [
    [ours.chachaStream(key, nonce), opensslKeystream(key, nonce, start, 60 * 64)],
    [ours.salsaStream(key, nonce), salsa],
  ]) {
    for (const block of range(0, 21)) {
      for (const length of [64, 256, 512, 1024, 2560]) {
        stream.seek(64n * (start + BigInt(block)));
        assertBytes(stream.xor(zeros(length)), expected.subarray(64 * block, 64 * block + length));
      }
    }
  }
});

test('an XChaCha20 keystream carries as libsodium does', () => {
  const [nonce, first] = [random.bytes(24), 2 ** 31 - 1];
  const stream = ours.chachaStream(key, nonce);
  stream.seek(64 * first);
  assertBytes(
    stream.xor(zeros(999)),
    sodium.crypto_stream_xchacha20_xor_ic(zeros(999), nonce, first, key),
  );
});

test('a keystream ends where its counter does, and writes nothing past that', () => {
  for (const [nonce, blocks] of [
    [zeros(12), 2n ** 32n],
    [zeros(8), 2n ** 64n],
  ]) {
    const stream = ours.chachaStream(key, nonce);
    const output = filled(1001, 7);
    stream.seek(64n * blocks - 1000n);
    assert.throws(() => stream.xor(zeros(1001), output), LIMIT);
    assertBytes(output, filled(1001, 7));
    assertBytes(
      stream.xor(zeros(1000)),
      opensslKeystream(key, zeros(8), blocks - 16n, 1024).subarray(24),
    );
    assert.equal(stream.xor(zeros(0)).length, 0);
    assert.throws(() => stream.xor(zeros(1)), LIMIT);
    assert.throws(() => stream.seek(64n * blocks + 1n), LIMIT);
  }
});

test('a keystream copies its key, checks its arguments and can be destroyed', () => {
  const [copy, nonce] = [key.slice(), zeros(12)];
  const stream = ours.chachaStream(copy, nonce);
  copy.fill(0);
  const memory = data.slice(0, 700);
  assertBytes(
    stream.xor(memory.subarray(0, 690), memory.subarray(10)),
    noble.chacha20(key, nonce, data.subarray(0, 690)),
  );
  for (const offset of [-1, -1n, 0.5, 2 ** 53, '0'])
    assert.throws(() => stream.seek(offset), INVALID);
  for (const options of [{ rounds: 10 }, { round: 8 }, 8])
    assert.throws(() => ours.chachaStream(key, nonce, options), INVALID);
  assert.throws(() => ours.salsaStream(key, nonce), INVALID);
  stream.destroy();
  assert.throws(() => stream.xor(zeros(1)), { code: 'ERR_DESTROYED' });
});

for (const name of ['rngChacha8', 'rngChacha20']) {
  test(`${name} refuses an empty seed, and more bytes than its counter has`, () => {
    assert.throws(() => ours[name](new Uint8Array(0)), RangeError);
    assert.throws(() => ours[name](data).randomBytes(2 ** 38), { code: 'ERR_LIMIT' });
  });

  test(`${name} gives what noble's does`, () => {
    const outputs = (library) => {
      const generator = library[name](data.subarray(0, 50));
      const results = [0, 1, 63, 64, 1000].map((length) => generator.randomBytes(length));
      generator.addEntropy(data.subarray(50, 53));
      return [...results, generator.clone().randomBytes(70), generator.randomBytes(70)];
    };
    assert.deepEqual(outputs(ours), outputs(noble));
    const generator = ours[name]();
    assert.notDeepEqual(generator.randomBytes(16), ours[name]().randomBytes(16));
    assert.throws(() => generator.addEntropy('seed'), INVALID);
    generator.clean();
    assert.throws(() => generator.randomBytes(1), { code: 'ERR_DESTROYED' });
  });
}
