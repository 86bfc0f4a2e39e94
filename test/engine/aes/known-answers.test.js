// A few values from the standards, and data written by other languages.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  aeskw,
  aeskwp,
  aessiv,
  cbc,
  ccm,
  cfb8,
  cmac,
  ctr,
  gcm,
  gcmsiv,
  xaes256gcm,
} from 'fleetcipher/aes';
import { FF1String } from 'fleetcipher/ff1';
import { assertBytes, concat, filled, hex, text } from '../../support/bytes.js';

function check(cipher, plaintext, ciphertext) {
  assertBytes(cipher.encrypt(plaintext), ciphertext);
  assertBytes(cipher.decrypt(ciphertext), plaintext);
}

test('CTR: RFC 3686, vector 1', () => {
  const cipher = ctr(
    hex('ae6852f8121067cc4bf7a5765577f39e'),
    hex('00000030000000000000000000000001'),
  );
  check(cipher, text('Single block msg'), hex('e4095d4fb7a7b3792d6175a3261311b8'));
});

test('GCM-SIV: RFC 8452, appendix C.2', () => {
  const cipher = gcmsiv(hex('01'.padEnd(64, '0')), hex('03'.padEnd(24, '0')));
  check(cipher, hex('0100000000000000'), hex('c2ef328e5c71c83b843122130f7364b761e0b97427e3df28'));
});

test('SIV: RFC 5297, appendix A.1', () => {
  check(
    aessiv(
      hex('fffefdfcfbfaf9f8f7f6f5f4f3f2f1f0f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff'),
      hex('101112131415161718191a1b1c1d1e1f2021222324252627'),
    ),
    hex('112233445566778899aabbccddee'),
    hex('85632d07c6e8f37f950acd320a2ecc9340c02b9690c4dc04daef7f6afe5c'),
  );
});

test('XAES-256-GCM: the first vector of c2sp.org/XAES-256-GCM', () => {
  check(
    xaes256gcm(filled(32, 1), text('ABCDEFGHIJKLMNOPQRSTUVWX')),
    text('XAES-256-GCM'),
    hex('ce546ef63c9cc60765923609b33a9a1974e96e52daf2fcf7075e2271'),
  );
});

test('KW and KWP: RFC 3394, section 4.1, and RFC 5649, section 6', () => {
  check(
    aeskw(hex('000102030405060708090a0b0c0d0e0f')),
    hex('00112233445566778899aabbccddeeff'),
    hex('1fa68b0a8112b447aef34bd8fb5a7b829d3e862371d2cfe5'),
  );
  check(
    aeskwp(hex('5840df6e29b02af1ab493b705bf16ea1ae8338f4dcc176a8')),
    hex('c37b7e6492584340bed12207808941155068f738'),
    hex('138bdeaa9b8fa7fc61f97742e72248ee5ae6ae5360d1ae6a5f54f373fa543b6a'),
  );
});

const NIST_KEY = hex('2b7e151628aed2a6abf7158809cf4f3c');

test('CMAC: RFC 4493, example 2', () => {
  const tag = cmac(hex('6bc1bee22e409f96e93d7e117393172a'), NIST_KEY);
  assertBytes(tag, hex('070a16b46b4d4144f79bdd9dd04a287c'));
});

test("FF1: NIST's first sample", () => {
  assert.equal(FF1String('0123456789', NIST_KEY).encrypt('0123456789'), '2433477484');
});

for (const [language, count] of Object.entries({ java: 12, python: 15 })) {
  test(`data written by ${language}`, () => {
    const file = new URL(`../../fixtures/aes/${language}.json`, import.meta.url);
    const cases = JSON.parse(readFileSync(file, 'utf8'));
    assert.equal(cases.length, count);
    for (const { mode, key, nonce, aad, tagLength, tag, ...texts } of cases) {
      const rest = tagLength ? [hex(aad), { tagLength }] : [];
      const cipher = { cbc, ccm, cfb8, gcm }[mode](hex(key), hex(nonce), ...rest);
      const [plaintext, ciphertext] = [hex(texts.plaintext), hex(texts.ciphertext)];
      if (tag) assertBytes(cipher.decryptDetached(ciphertext, hex(tag)), plaintext);
      check(cipher, plaintext, concat(ciphertext, hex(tag ?? '')));
    }
  });
}
