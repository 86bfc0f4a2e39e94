import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bundled } from '../../../scripts/support/sizes.js';

const MARKS = {
  aes: /"AES-CBC"/,
  gcm: /"AES-GCM"/,
  hash: /subtle\.digest/,
  pbkdf2: /subtle\.deriveBits/,
  worker: /new Worker/,
};

const IMPORTS = [
  ['', 'sealAsync', []],
  ['/chacha', 'xchacha20poly1305', []],
  ['/aes', 'cbc', ['aes']],
  ['/aes', 'gcm', ['gcm']],
  ['/hash', 'hashAsync', ['hash']],
  ['/kdf', 'argon2id', []],
  ['/kdf', 'argon2idAsync', ['pbkdf2', 'worker']],
];

for (const [subpath, name, expected] of IMPORTS) {
  test(`${name} brings in the executors [${expected}], and none in the pure build`, () => {
    const found = (isPure) => {
      const code = `export { ${name} } from 'fleetcipher${subpath}';`;
      const text = bundled({ code, isPure }, true);
      return Object.keys(MARKS).filter((mark) => MARKS[mark].test(text));
    };
    assert.deepEqual([found(false), found(true)], [expected, []]);
  });
}
