// Random calls of @ronomon/crypto-async, and the comparison of our adapter with it.

import assert from 'node:assert/strict';
import ours from 'fleetcipher/compat/crypto-async';
import { load } from '../oracles/index.js';
import { range, seeded } from './bytes.js';

/** It is compiled as it installs, so outside CI it may be missing. */
export const { default: theirs } = await load('@ronomon/crypto-async').catch((error) => {
  if (process.env.CI) throw error;
  return {};
});

/** The options of a test that calls it. */
export const NEEDS_THEIRS = { skip: !theirs && 'crypto-async needs a C++ compiler and Python' };

export const random = seeded('crypto-async');
export const pick = (choices) => choices[random.below(choices.length)];

/** Part of a longer buffer, because the real package aborts on one that has no memory. */
function copy(bytes) {
  const buffer = Buffer.alloc(bytes.length + 1).subarray(1);
  buffer.set(bytes);
  return buffer;
}
export const buffer = (length) => copy(random.bytes(length));

const GCM_TAGS = [4, 8, 12, 13, 14, 15, 16];
const CIPHERS = [
  { name: 'chacha20', keySize: 32, ivSize: 16 },
  { name: 'chacha20-poly1305', keySize: 32, ivSize: 12, tagSizes: range(1, 17) },
  { name: 'id-aes256-GCM', keySize: 32, ivSize: 12, tagSizes: [16] },
  ...[16, 24, 32].flatMap((keySize) => [
    { name: `aes-${8 * keySize}-ctr`, keySize, ivSize: 16 },
    { name: `aes-${8 * keySize}-gcm`, keySize, ivSize: 12, tagSizes: GCM_TAGS },
  ]),
];
const HASH_NAMES = [
  'sha1',
  'sha224',
  'SHA256',
  'sha384',
  'sha512',
  'md5',
  'sha3-256',
  'RSA-SHA256',
];

const anyLength = () => random.below(pick([2, 100, 100, 100, 5000, 80_000]));

/** Bytes somewhere in a longer buffer, as three arguments. */
function region(bytes) {
  const offset = random.below(5);
  const whole = buffer(offset + bytes.length + random.below(5));
  whole.set(bytes, offset);
  return [whole, offset, bytes.length];
}

/** A valid call, in either form. */
export function randomCall() {
  const method = pick(['cipher', 'cipher', 'hash', 'hmac']);
  let [leading, before, after] = [[pick(HASH_NAMES)], [], []];
  let source = buffer(anyLength());
  if (method === 'hmac') before = [buffer(random.below(200))];
  if (method === 'cipher') {
    const { name, keySize, ivSize, tagSizes } = pick(CIPHERS);
    leading = [name, random.below(2)];
    before = [buffer(keySize), buffer(ivSize)];
    if (tagSizes) after = [buffer(random.below(40)), buffer(pick(tagSizes))];
    else if (random.below(2)) after = [buffer(0), buffer(0)];
    if (leading[1] === 0) source = copy(theirs.cipher(name, 1, ...before, source, ...after));
  }
  const hasShortTag = after[1]?.length % 16 > 0;
  if (random.below(2) && !hasShortTag) return [method, [...leading, ...before, source, ...after]];
  const target = region(random.bytes(method === 'cipher' ? source.length : 64)).slice(0, 2);
  const inputs = [...before, source].flatMap(region);
  return [method, [...leading, ...inputs, ...target, ...after.flatMap(region)]];
}

/** Everything that a caller can see of a call, on copies of its buffers. */
async function observe(library, method, args, hasCallback) {
  const own = args.map((arg) => (Buffer.isBuffer(arg) ? copy(arg) : arg));
  let pending;
  try {
    if (hasCallback) {
      let settle;
      pending = new Promise((resolve) => {
        settle = (...passed) => resolve(passed);
      });
      assert.equal(library[method](...own, settle), undefined);
    } else {
      pending = [undefined, library[method](...own)];
    }
  } catch (error) {
    // The real package leaves unauthenticated plaintext in the target.
    return { thrown: `${error}`, buffers: error.message === 'corrupt' || own };
  }
  const [error, result] = await pending;
  return error ? { passed: `${error}` } : { error, result, buffers: own };
}

export async function assertAgrees(method, args, hasCallback) {
  const expected = await observe(theirs, method, args, hasCallback);
  const shown = args.map((arg) => (Buffer.isBuffer(arg) ? `<${arg.length}>` : String(arg)));
  const actual = await observe(ours, method, args, hasCallback);
  const what = `${method}(${shown.join(', ')})`;
  assert.equal(actual.thrown ?? actual.passed, expected.thrown ?? expected.passed, what);
  assert.deepEqual(actual, expected, what);
  return expected;
}
