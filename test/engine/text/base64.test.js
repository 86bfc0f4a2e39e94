import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { base64ToBytes, bytesToBase64, bytesToBase64url } from 'fleetcipher/utils';
import { testProperties } from '../../host/fuzz/property.js';
import { assertBytes, range, seeded, text } from '../../support/bytes.js';

const INVALID = { code: 'ERR_INVALID_ARGUMENT' };

test('the values of RFC 4648, section 10', () => {
  const expected = ['', 'Zg==', 'Zm8=', 'Zm9v', 'Zm9vYg==', 'Zm9vYmE=', 'Zm9vYmFy'];
  for (const [length, encoded] of expected.entries()) {
    const bytes = text('foobar'.slice(0, length));
    assert.equal(bytesToBase64(bytes), encoded);
    assert.deepEqual(base64ToBytes(encoded), bytes);
  }
});

test('both alphabets agree with Buffer, however the text is laid out', () => {
  const random = seeded('base64');
  for (const length of [...range(0, 200), ...range(766, 772), ...range(24_574, 24_580), 60_000]) {
    const bytes = random.bytes(length);
    const [plain, url] = ['base64', 'base64url'].map((it) => Buffer.from(bytes).toString(it));
    assert.equal(bytesToBase64(bytes), plain);
    assert.equal(bytesToBase64url(bytes), url);
    const wrapped = [
      plain.replace(/.{64}/g, '$&\n'),
      `\ufeff ${plain.replace(/.{7}/g, '$&\r\n\t')}`,
    ];
    for (const form of [plain, url, url.padEnd(plain.length, '='), ...wrapped]) {
      const decoded = base64ToBytes(form);
      assertBytes(decoded, bytes);
      assert.equal(decoded.buffer.byteLength, length);
    }
  }
});

test('no character but the 66 is a digit', () => {
  for (const code of [...range(0, 0x180), 0x441, 0xd841, 0xff21]) {
    const sample = `AAA${String.fromCharCode(code)}`;
    if (/^[\w+/-]+$/.test(sample))
      assertBytes(base64ToBytes(sample), Buffer.from(sample, 'base64'));
    else if (/[\s=]/.test(sample)) assert.equal(base64ToBytes(sample).length, 2);
    else assert.throws(() => base64ToBytes(sample), { ...INVALID, message: /character at 3$/ });
  }
});

test('every character is read alike in a short text and in a long one', () => {
  for (const code of [...range(0, 0x101), 0x141]) {
    const character = String.fromCharCode(code);
    for (const length of [24, 100, 200, 1100]) {
      const at = (37 * code) % length;
      const sample = `${'Q'.repeat(at)}${character}`.padEnd(length, 'Q');
      if (/[\w+/-]/.test(character))
        assertBytes(base64ToBytes(sample), Buffer.from(sample, 'base64'));
      else if (/\s/.test(character)) assert.equal(base64ToBytes(sample).length, 0.75 * length - 1);
      else assert.throws(() => base64ToBytes(sample), INVALID, `${code} at ${at}`);
    }
  }
});

test('spare bits in the last digit are refused at any length', () => {
  for (const length of [0, 2000, 32_768]) {
    for (const end of ['Zh', 'Zh==', 'Zm9', 'Zm9=']) {
      assert.throws(() => base64ToBytes('A'.repeat(length) + end), { message: /spare bits/ });
    }
  }
});

test('a second argument is refused, unless it is the index that map gives', () => {
  const surplus = { ...INVALID, message: /too many arguments/ };
  assert.throws(() => bytesToBase64(text('f'), 'url'), surplus);
  assert.throws(() => bytesToBase64url(text('f'), { padding: true }), surplus);
  assert.throws(() => base64ToBytes('Zg', new Uint8Array(1)), surplus);
  assert.deepEqual(['Zg', 'Zw'].map(base64ToBytes).map(bytesToBase64), ['Zg==', 'Zw==']);
  assert.deepEqual([text('f')].map(bytesToBase64url), ['Zg']);
});

test('text that is cut off or badly padded is refused', () => {
  for (const sample of ['Z', 'Zm9vY', 'Zg=', 'Zg===', 'Zm9v=', '=', 'Zg==Zg==', 'Zh', 'Zm9=']) {
    assert.throws(() => base64ToBytes(sample), { ...INVALID, name: 'RangeError' }, sample);
  }
});

test('wrong types are refused', () => {
  assert.throws(() => base64ToBytes(text('Zg')), { ...INVALID, name: 'TypeError' });
  assert.throws(() => bytesToBase64('f'), { ...INVALID, name: 'TypeError' });
  assert.throws(() => bytesToBase64url([1]), { ...INVALID, name: 'TypeError' });
});

testProperties({
  'what base64ToBytes accepts has exactly the digits of its result': {
    runs: 2000,
    subject: base64ToBytes,
    control: (sample) => Buffer.from(sample, 'base64'),
    property: (decode) =>
      fc.property(fc.string({ unit: fc.constantFrom(...'AQgw9z+/-_= \n.') }), (sample) => {
        let bytes;
        try {
          bytes = decode(sample);
        } catch (error) {
          return assert.equal(error.code, INVALID.code);
        }
        const digits = sample.replace(/[\s=]/g, '').replaceAll('+', '-').replaceAll('/', '_');
        assert.equal(bytesToBase64url(bytes), digits);
      }),
  },
});
