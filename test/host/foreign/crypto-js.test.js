import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decryptCryptoJS, decryptSalted, saltedDecryptor } from 'fleetcipher/compat/openssl-enc';
import { load } from '../../oracles/index.js';
import { assertBytes, text } from '../../support/bytes.js';
import { foreignCase, salted } from '../../support/foreign.js';

const { default: CryptoJS } = await load('crypto-js');
const PADDINGS = { pkcs7: 'Pkcs7', zero: 'ZeroPadding', none: 'NoPadding' };
const PASSWORD = 'quay-rope';
const modes = foreignCase('crypto-js-other-modes');
const { json } = foreignCase('crypto-js-json').input;

test('every mode and padding opens, as base64 and as JSON', () => {
  for (const mode of ['cbc', 'ecb', 'ctr', 'cfb', 'ofb']) {
    for (const [padding, name] of Object.entries(PADDINGS)) {
      const config = { mode: CryptoJS.mode[mode.toUpperCase()], padding: CryptoJS.pad[name] };
      for (const message of ['', 'a', 'sixteen bytes !!', 'naïve 🔑'.repeat(50)]) {
        if (padding === 'none' && /cbc|ecb/.test(mode) && text(message).length % 16) continue;
        const made = CryptoJS.AES.encrypt(message, 'pässword 🔑', config);
        const ct = made.ciphertext.toString(CryptoJS.enc.Base64);
        for (const stored of [`${made}`, { ct, iv: `${made.iv}`, s: `${made.salt}` }]) {
          const opened = decryptCryptoJS('pässword 🔑', stored, { mode, padding });
          assertBytes(opened, text(message), `${mode} ${padding}`);
          assert.equal(opened.buffer.byteLength, opened.length);
        }
      }
    }
  }
});

test("CTR follows crypto-js where the counter's last word wraps around", () => {
  // The IV of this salt is 6,988 blocks from that.
  const config = { mode: CryptoJS.mode.CTR, salt: CryptoJS.enc.Hex.parse('00000000000583d0') };
  const message = 'sixteen bytes !!'.repeat(11_000);
  const made = CryptoJS.AES.encrypt(message, PASSWORD, config);
  assert.equal(made.iv.words[3], -6988);
  assertBytes(decryptCryptoJS(PASSWORD, `${made}`, { mode: 'ctr' }), text(message));
});

test('decryptSalted does not give its padding as data', () => {
  for (const mode of ['ctr', 'cfb', 'ofb']) {
    const options = { cipher: `aes-256-${mode}`, digest: 'md5' };
    const AMBIGUOUS = { code: 'ERR_FORMAT', message: /decryptCryptoJS.*disablePadding/ };
    assert.throws(() => decryptSalted(PASSWORD, modes.input[mode], options), AMBIGUOUS);
    const decryptor = saltedDecryptor(PASSWORD, options);
    for (const character of modes.input[mode]) decryptor.update(character);
    assert.throws(() => decryptor.final(), AMBIGUOUS);

    const opens = (data, more) => {
      const file = salted(PASSWORD, data, new Uint8Array(8), options);
      assertBytes(decryptSalted(PASSWORD, file, { ...options, ...more }), data);
    };
    opens(text('fifteen bytes !\x01'), { disablePadding: true });
    opens(text('fifteen bytes !\x02'));
    opens(text('not a block\x01'));
  }
});

test('the JSON form opens however it was saved', () => {
  const pretty = `\ufeff${JSON.stringify(JSON.parse(json), null, 2)}\r\n`;
  const escaped = json.replaceAll('/', '\\/');
  const { iv: _, ...withoutIv } = JSON.parse(json);
  for (const saved of [pretty, escaped, text(pretty), Buffer.from(pretty, 'utf16le'), withoutIv]) {
    assertBytes(decryptCryptoJS(PASSWORD, saved), decryptCryptoJS(PASSWORD, json));
  }
});

test('an error names only causes that are possible', () => {
  const { s: _, ...keyed } = JSON.parse(json);
  const ERRORS = [
    [[PASSWORD, modes.input.ctr], 'ERR_PADDING', /^(?!.*md5).*may be.*"mode" or "padding"/],
    [[PASSWORD, modes.input.cbcZeroPadding], 'ERR_PADDING', /"padding"/],
    [['wrong', json], 'ERR_AUTHENTICATION', /password may be wrong/],
    [[PASSWORD, keyed], 'ERR_FORMAT', /no "s".*fleetcipher\/aes/],
    [[PASSWORD, { ...keyed, s: 'salt' }], 'ERR_FORMAT', /"s" is not 16 hex digits/],
    [[PASSWORD, json.slice(0, -1)], 'ERR_FORMAT', /not JSON/],
    [[PASSWORD, '{'.padEnd(2 ** 24 + 1)], 'ERR_LIMIT', /16 MiB/],
    [[PASSWORD, JSON.stringify(modes.input.ecb)], 'ERR_FORMAT', /quotation marks/],
    [[PASSWORD, json, { iv: 'ab' }], 'ERR_INVALID_ARGUMENT', /"options.iv"/],
    [[PASSWORD, json, { mode: CryptoJS.mode.CTR }], 'ERR_INVALID_ARGUMENT', /"mode"/],
    [[PASSWORD, json, { padding: 'iso' }], 'ERR_INVALID_ARGUMENT', /pkcs7 or zero or none/],
    [[PASSWORD, json, null, {}], 'ERR_INVALID_ARGUMENT', /too many/],
    [[PASSWORD, null], 'ERR_INVALID_ARGUMENT', /"text"/],
  ];
  for (const [args, code, message] of ERRORS) {
    assert.throws(() => decryptCryptoJS(...args), { code, message });
  }
  assert.throws(() => decryptSalted(PASSWORD, json), { message: /JSON.*decryptCryptoJS/ });
});
