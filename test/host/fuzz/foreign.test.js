// The readers of other libraries' data, on damaged input.

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decryptCryptoJS, decryptSalted, saltedDecryptor } from 'fleetcipher/compat/openssl-enc';
import { createPull, createPush } from 'fleetcipher/secretstream';
import { concat, text } from '../../support/bytes.js';
import { foreignCase, salted } from '../../support/foreign.js';
import { testProperties } from './property.js';

const edits = fc.array(
  fc.record({
    at: fc.nat(),
    removed: fc.nat(5),
    added: fc.oneof(
      fc.uint8Array({ maxLength: 3 }),
      fc.constantFrom(' ', '\r\n', '=', '==', '%', '-', '\ufeff', '\xa0').map(text),
    ),
  }),
  { maxLength: 3 },
);

function edited(bytes, changes) {
  return changes.reduce((result, { at, removed, added }) => {
    const start = at % (result.length + 1);
    return concat(result.subarray(0, start), added, result.subarray(start + removed));
  }, bytes);
}

const FORMS = [
  (file) => file,
  (file) => text(Buffer.from(file).toString('base64').replace(/.{64}/g, '$&\n')),
  (file) => Buffer.from(`\ufeff${Buffer.from(file).toString('base64')}\r\n`, 'utf16le'),
];

/** The result, or nothing after one of the stated errors. */
function outcome(call) {
  try {
    return call();
  } catch (error) {
    assert.match(
      String(error.code),
      /^ERR_(FORMAT|TRUNCATED|PADDING|AUTHENTICATION)$/,
      error.stack,
    );
  }
}

const saltedProperty = (create) =>
  fc.property(
    fc.uint8Array({ maxLength: 200, size: 'max' }),
    fc.constantFrom('aes-256-cbc', 'aes-128-ctr'),
    fc.constantFrom(...FORMS),
    edits,
    fc.integer({ min: 1, max: 70 }),
    fc.constantFrom(undefined, undefined, new Uint8Array(8)),
    (data, cipher, form, changes, size, salt) => {
      const file = salted('p', data, new Uint8Array(8), { cipher }).subarray(salt ? 16 : 0);
      const input = edited(form(file), changes);
      const whole = outcome(() => decryptSalted('p', input, { cipher, salt }));
      // Fewer bytes without a header may be refused as ambiguous.
      if (changes.length === 0 && (whole || input.length >= 16)) assert.deepEqual(whole, data);
      const inPieces = outcome(() => {
        const decryptor = create('p', { cipher, salt });
        const parts = [];
        for (let at = 0; at < input.length; at += size) {
          parts.push(decryptor.update(input.subarray(at, at + size)));
        }
        return concat(...parts, decryptor.final());
      });
      assert.deepEqual(inPieces, whole);
    },
  );

const stored = foreignCase('crypto-js-json');
const fields = JSON.parse(stored.input.json);
const anyField = fc.dictionary(fc.constantFrom('ct', 'iv', 's'), fc.jsonValue({ maxDepth: 1 }));

const jsonProperty = (decrypt) =>
  fc.property(anyField, edits, fc.boolean(), (others, changes, isString) => {
    const bytes = edited(text(JSON.stringify({ ...fields, ...others })), changes);
    const input = isString ? Buffer.from(bytes).toString() : bytes;
    const opened = outcome(() => decrypt(stored.parameters.password, input));
    const isIntact = changes.length + Object.keys(others).length === 0;
    if (isIntact) assert.deepEqual(opened, text(stored.right.text));
  });

const key = new Uint8Array(32).fill(1);

const streamProperty = (create) =>
  fc.property(
    fc.array(
      fc.tuple(fc.uint8Array({ maxLength: 80 }), fc.constantFrom('message', 'rekey'), edits),
      { maxLength: 6 },
    ),
    (messages) => {
      const push = createPush(key);
      const pull = create(key, push.header);
      for (const [data, tag, changes] of messages) {
        const chunk = push.push(data, { tag });
        const damaged = edited(chunk, changes);
        if (Buffer.compare(damaged, chunk) !== 0) {
          assert.throws(() => pull.pull(damaged), { code: 'ERR_AUTHENTICATION' });
        }
        assert.deepEqual(pull.pull(chunk), { data, tag });
      }
    },
  );

testProperties({
  '"Salted__" data gives a coded error or one result, however it is cut': {
    runs: 600,
    property: saltedProperty,
    subject: saltedDecryptor,
    control: (...args) => ({ ...saltedDecryptor(...args), final: () => new Uint8Array(0) }),
  },
  "crypto-js's JSON form gives a result or a coded error": {
    runs: 400,
    property: jsonProperty,
    subject: decryptCryptoJS,
    control: (password, input) => decryptCryptoJS(password, JSON.parse(Buffer.from(input))),
  },
  'a secretstream opens only its own chunks, and survives others': {
    runs: 300,
    property: streamProperty,
    subject: createPull,
    control(...args) {
      const { pull } = createPull(...args);
      return { pull: (chunk) => (chunk.length % 2 ? pull(chunk) : { data: chunk }) };
    },
  },
});
