import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bytesToHex, hexToBytes } from 'fleetcipher/utils';
import { assertBytes, atOffset, range, seeded, text, toHex } from '../../support/bytes.js';

const INVALID = { code: 'ERR_INVALID_ARGUMENT' };

test('the values of RFC 4648, section 10', () => {
  for (const length of range(0, 7)) {
    const [bytes, digits] = [text('foobar'.slice(0, length)), '666F6F626172'.slice(0, 2 * length)];
    assert.equal(bytesToHex(bytes), digits.toLowerCase());
    assert.deepEqual(hexToBytes(digits), bytes);
  }
});

test('hex agrees with Buffer, in either case', () => {
  const random = seeded('hex');
  for (const length of [...range(0, 200), ...range(511, 515), ...range(16_383, 16_387), 40_000]) {
    const bytes = atOffset(random.bytes(length), 3);
    const digits = toHex(bytes);
    assert.equal(bytesToHex(bytes), digits);
    for (const form of [digits, digits.toUpperCase()]) {
      const decoded = hexToBytes(form);
      assertBytes(decoded, bytes);
      assert.equal(decoded.buffer.byteLength, length);
    }
  }
});

test('no character but the 22 is a digit, and the error says where another is', () => {
  for (const code of [...range(0, 0x101), 0x141, 0xd841, 0xff21]) {
    const character = String.fromCharCode(code);
    for (const length of [6, 100, 200, 1100]) {
      const at = (37 * code) % length;
      const sample = `${'7'.repeat(at)}${character}`.padEnd(length, '7');
      const message = new RegExp(`pair at ${at & ~1}$`);
      if (/[\da-f]/i.test(character)) assertBytes(hexToBytes(sample), Buffer.from(sample, 'hex'));
      else assert.throws(() => hexToBytes(sample), { ...INVALID, message });
    }
  }
  assert.throws(() => hexToBytes(`${'0'.repeat(33_001)}g`), { message: /pair at 33000$/ });
});

test('a second argument is refused, unless it is the index that map gives', () => {
  const surplus = { ...INVALID, message: /too many arguments/ };
  assert.throws(() => bytesToHex(text('f'), { upperCase: true }), surplus);
  assert.throws(() => hexToBytes('66', new Uint8Array(1)), surplus);
  assert.deepEqual(['0A', '0b'].map(hexToBytes).map(bytesToHex), ['0a', '0b']);
});
