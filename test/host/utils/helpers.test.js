import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from '../../oracles/index.js';
import { detachedBytes, filled, hex, range, seeded } from '../../support/bytes.js';

const utils = await import('fleetcipher/utils');
const [noble, noble1] = await Promise.all(['@noble/ciphers/utils.js', 'noble-1/utils'].map(load));
const bytes = seeded('utils').bytes(9000);
const key = bytes.subarray(0, 32);

test('utils has every public name of noble 1.3 and 2.5', () => {
  const names = [noble, noble1].flatMap(Object.keys);
  assert.deepEqual(
    names.filter((name) => name[0] !== '_' && !(name in utils)),
    [],
  );
});

/** Arguments for each helper: good ones and bad ones. */
const CALLS = {
  aarray: [
    [[1], 'x'],
    [1, 'x'],
  ],
  abool: [[true], [1]],
  abytes: [[key], [key, 32], [key, 31, 'key'], [key, '32'], ['key']],
  aexists: [[{}], [{ destroyed: true }], [{ finished: true }], [{ finished: true }, false]],
  anumber: [[3], [-1], [1.5], ['1']],
  aoutput: [
    [key, { outputLen: 32 }],
    [key, { outputLen: 33 }],
  ],
  aoutput32: [
    [key, { outputLen: 4 }],
    [key.subarray(1), { outputLen: 4 }],
  ],
  byteSwap: [[0x80], [0x01020304]],
  bytesToHex: [[bytes], [filled(0, 0)], ['ab']],
  bytesToNumberBE: [[key], [filled(0, 0)]],
  bytesToUtf8: [
    [bytes],
    [bytes.buffer],
    [new DataView(bytes.buffer, 3, 50)],
    [new Uint16Array(bytes.buffer, 2, 50)],
    [hex('efbbbfefbbbf41')],
    [detachedBytes(4)],
    [],
    [null],
    [[65]],
    ['text'],
  ],
  checkOpts: [
    [{ a: 1 }, { b: 2 }],
    [{}, undefined],
    [{}, []],
    [{}, JSON.parse('{"__proto__":{}}')],
  ],
  complexOverlapBytes: [
    [key, key],
    [key, key.subarray(1)],
    [key.subarray(1), key],
  ],
  concatBytes: [[], [key, bytes], [key, 1]],
  copyBytes: [[Buffer.from(key)], [[1]]],
  equalBytes: [
    [key, key.slice()],
    [key, bytes],
    [key, bytes.subarray(1, 33)],
    [[1], [1]],
  ],
  getOutput: [[4], [32, key], [4, key], [31, key.subarray(1)], [31, key.subarray(1), false]],
  hexToBytes: [
    [''],
    ['abc'],
    [1],
    ...range(0, 300).map((code) => [`0${String.fromCharCode(code)}`]),
  ],
  hexToNumber: [[''], ['fF0'], ['z'], [1]],
  isAligned32: [[key], [key.subarray(2)]],
  isBytes: [[key], [Buffer.alloc(1)], [new Uint8ClampedArray(1)], [null]],
  numberToBytesBE: [
    [258, 3],
    [2n ** 64n - 1n, 8],
    [256, 1],
    [-1, 1],
    [-1n, 1],
    [0, 0],
    ['1', 1],
  ],
  overlapBytes: [
    [key, bytes],
    [key, bytes.subarray(32)],
    [key, key.subarray(3, 3)],
    [key, key.slice()],
  ],
  swap8IfBE: [[0x01020304]],
  u32: [[bytes.subarray(4, 15)]],
  u64Lengths: [
    [1, 2 ** 40, true],
    [1, 2, false],
    [1, 2],
  ],
  u8: [[Uint32Array.of(1, 2)]],
  utf8ToBytes: [['é😀\ud800'], [''], ['\ufeffé'.repeat(2000)], [1]],
};

for (const [name, calls] of Object.entries(CALLS)) {
  test(`${name} returns what noble's does, or throws the same class`, () => {
    for (const args of calls) {
      let expected;
      try {
        expected = noble[name](...args);
      } catch (error) {
        assert.throws(() => utils[name](...args), error.constructor);
        continue;
      }
      assert.deepEqual(utils[name](...args), expected);
    }
  });
}

test('the forms that only noble 1 has', () => {
  assert.deepEqual(utils.toBytes('é'), noble1.toBytes('é'));
  assert.equal(utils.abytes(key, 16, 24, 32), key);
  assert.throws(() => utils.abytes(key, 16, 24), RangeError);
});

test('randomBytes fills more than getRandomValues does at once', () => {
  assert.equal(utils.randomBytes().length, 32);
  const long = utils.randomBytes(200_000);
  for (const at of [0, 65_536, 131_072, 199_960])
    assert.ok(long.subarray(at, at + 40).some(Boolean));
  assert.throws(() => utils.randomBytes(-1), RangeError);
});

test('wrapCipher checks arguments and allows one encryption', () => {
  const reverse = (data) => data.slice().reverse();
  const cipher = utils.wrapCipher({ blockSize: 1, nonceLength: 4 }, () => ({
    encrypt: reverse,
    decrypt: reverse,
  }));
  const instance = cipher(key, filled(4, 0));
  assert.equal(cipher.nonceLength, 4);
  assert.deepEqual(instance.decrypt(instance.encrypt(key)), key);
  assert.throws(() => instance.encrypt(key), { code: 'ERR_CIPHER_ENCRYPT_TWICE' });
  assert.throws(() => instance.decrypt(key, key), TypeError);
  assert.throws(() => cipher(key, filled(5, 0)), RangeError);
  assert.throws(() => cipher(key, filled(4, 0), key), TypeError);
});

test('wrapCipher passes on an output and AAD, and refuses data that is shorter than its tag', () => {
  const params = { blockSize: 1, nonceLength: 4, tagLength: 2, varSizeNonce: true, withAAD: true };
  const cipher = utils.wrapCipher(params, (_key, _nonce, aad) => ({
    encrypt: (_data, output) => output.fill(aad[0]),
    decrypt: () => assert.fail('short data reached the cipher'),
  }));
  const output = filled(3, 0);
  assert.deepEqual(cipher(key, filled(9, 0), filled(1, 7)).encrypt(key, output), filled(3, 7));
  assert.throws(() => cipher(key, filled(4, 0)).decrypt(filled(1, 0)), {
    code: 'ERR_AUTHENTICATION',
  });
  assert.throws(() => cipher(key, filled(4, 0), 'aad'), TypeError);
  assert.throws(() => cipher(key, 'nonce'), TypeError);
});
