// Stored data that opens by following a line of the manual.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ctr, ecb } from 'fleetcipher/aes';
import { createDecipher } from 'fleetcipher/compat/node-crypto';
import { base64ToBytes } from 'fleetcipher/utils';
import { load } from '../../oracles/index.js';
import { assertBytes, concat, hex, text } from '../../support/bytes.js';
import { foreignCase } from '../../support/foreign.js';

test("crypto-js's CTR with a 12-byte IV is two messages", () => {
  const { input, parameters, right } = foreignCase('crypto-js-ctr-short-iv');
  const stored = base64ToBytes(input.base64);
  const parts = [stored.subarray(0, 16), stored.subarray(16)].map((part) =>
    ctr(hex(parameters.keyHex), hex(`${parameters.ivHex}00000000`)).decrypt(part),
  );
  assertBytes(concat(...parts), text(right.text));
});

test("crypto-js's CTR under a key ends in padding", async () => {
  const { default: CryptoJS } = await load('crypto-js');
  const block = '07'.repeat(16);
  const words = CryptoJS.enc.Hex.parse(block);
  const made = CryptoJS.AES.encrypt('counted', words, { iv: words, mode: CryptoJS.mode.CTR });
  const padded = ctr(hex(block), hex(block)).decrypt(base64ToBytes(`${made}`));
  assertBytes(padded.subarray(0, -padded.at(-1)), text('counted'));
});

test("Node 4's createCipher took the password as Latin-1", () => {
  const { input, parameters, right } = foreignCase('node4-accented-password');
  const decipher = createDecipher(parameters.cipher, Buffer.from(parameters.password, 'latin1'));
  const opened = decipher.update(input.ciphertextHex, 'hex', 'utf8') + decipher.final('utf8');
  assert.equal(opened, right.text);
});

test("the manual's function opens the result of AES_ENCRYPT", () => {
  const page = readFileSync(new URL('../../../docs/migrating.md', import.meta.url), 'utf8');
  const [code] = /^function aesDecrypt.*?^}/ms.exec(page);
  const aesDecrypt = Function('ecb', `return ${code}`)(ecb);
  const { input, parameters, right } = foreignCase('mysql-aes-encrypt');
  assertBytes(aesDecrypt(hex(input.hex), parameters.password), text(right.text));
});
