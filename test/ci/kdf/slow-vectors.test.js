// The published cases that take seconds, on the engine that is chosen by default.

import { pbkdf2Async, scryptAsync } from 'fleetcipher/kdf';
import { assertBytes, hex } from '../../support/bytes.js';
import { hashNamed } from '../../support/hashes.js';
import { testVectors } from '../../support/vectors.js';

testVectors('pbkdf2', async ({ hash, password, salt, iterations, output, slow }) => {
  if (!slow) return;
  const options = { c: iterations, dkLen: output.length / 2 };
  assertBytes(await pbkdf2Async(hashNamed(hash), hex(password), hex(salt), options), hex(output));
});

testVectors('scrypt', async ({ password, salt, N, r, p, output, slow }) => {
  if (!slow) return;
  assertBytes(await scryptAsync(hex(password), hex(salt), { N, r, p, dkLen: 64 }), hex(output));
});
