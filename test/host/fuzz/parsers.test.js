// Whatever is done to a file, its parser gives what the file was meant to hold or a named error.

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { ageDecryptStream, ageEncryptStream } from 'fleetcipher/age';
import { decryptStream, encryptStream } from 'fleetcipher/stream';
import { seeded } from '../../support/bytes.js';
import { parseKeyFile, parsePassphraseFile, SecretFault } from '../../support/secret-text.js';
import { testProperties } from './property.js';

const latin1 = (text) => Buffer.from(text, 'latin1');
const WORDS = [
  '\n',
  '\r',
  '\r\n',
  ' ',
  '\t',
  '\0',
  '=',
  '-',
  '#',
  '0',
  '9',
  'A',
  '/',
  ':',
  '\xef\xbb\xbf',
];
const LINES = ['-> scrypt ', '-> X25519 a\n\n', '--- ', '-----END AGE ENCRYPTED FILE-----\n'];

/** Cuts and insertions, most of them near an end of the file, where the syntax is. */
const edits = fc.array(
  fc.record({
    at: fc.oneof(fc.integer({ min: -60, max: 280 }), fc.nat()),
    removed: fc.constantFrom(0, 0, 0, 1, 1, 1, 2, 4, 16, 65, Number.POSITIVE_INFINITY),
    inserted: fc.oneof(
      fc.constantFrom('', ...WORDS, ...LINES).map(latin1),
      fc.uint8Array({ maxLength: 3 }),
    ),
    times: fc.constantFrom(1, 1, 1, 1, 1, 1, 2, 70, 5000),
  }),
  { maxLength: 3 },
);

function edited(file, changes) {
  return changes.reduce((bytes, { at, removed, inserted, times }) => {
    const start = ((at % (bytes.length + 1)) + bytes.length + 1) % (bytes.length + 1);
    const middle = Buffer.alloc(inserted.length * times, inserted.length ? inserted : 0);
    return Buffer.concat([bytes.subarray(0, start), middle, bytes.subarray(start + removed)]);
  }, Buffer.from(file));
}

/** What came out of `stream`, and the error if there was one. */
async function through(stream, bytes, cuts = []) {
  const places = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
  const pieces = places.slice(1).map((end, i) => bytes.subarray(places[i], end));
  const parts = [];
  try {
    for await (const part of ReadableStream.from(pieces).pipeThrough(stream)) parts.push(part);
    return { output: Buffer.concat(parts) };
  } catch (error) {
    return { output: Buffer.concat(parts), error };
  }
}

const CODES = ['ERR_AUTHENTICATION', 'ERR_FORMAT', 'ERR_TRUNCATED', 'ERR_LIMIT'];
const random = seeded('parsers');

/** `meaning` takes from a file whatever a reader is allowed to ignore. */
async function formatProperty(encrypting, decrypting, meaning = (text) => text) {
  const files = [];
  // Armored, 10 bytes end in a full line, and the next two lengths in each kind of padding.
  for (const length of [0, 10, 11, 12, 65_536, 66_000]) {
    const plaintext = Buffer.from(random.bytes(length));
    files.push({ plaintext, file: (await through(encrypting(), plaintext)).output });
  }
  const cases = [fc.nat(files.length - 1), edits, fc.array(fc.nat(400), { maxLength: 3 })];
  const subject = (bytes, cuts) => through(decrypting(), bytes, cuts);
  return {
    runs: 150,
    property: (decrypt) =>
      fc.asyncProperty(...cases, async (index, changes, cuts) => {
        const { plaintext, file } = files[index];
        const bytes = edited(file, changes);
        const { output, error } = await decrypt(bytes, cuts);
        const isIntact = meaning(bytes.toString('latin1')) === meaning(file.toString('latin1'));
        assert.ok(output.equals(plaintext.subarray(0, output.length)), 'wrong bytes came out');
        if (!error) assert.ok(isIntact && output.length === plaintext.length, 'damage was missed');
        // White space around armor has a limit.
        else
          assert.ok(
            isIntact ? error.code === 'ERR_LIMIT' : CODES.includes(error.code),
            error.stack,
          );
      }),
    subject,
    // Takes the end of the input for the end of the file.
    async control(bytes, cuts) {
      const { output, error } = await subject(bytes, cuts);
      return error?.code === 'ERR_TRUNCATED' ? { output } : { output, error };
    },
  };
}

const ENCODINGS = {
  utf8: (text) => Buffer.from(text),
  marked: (text) => Buffer.from(`\ufeff${text}`),
  utf16: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};
const encoding = fc.constantFrom(...Object.keys(ENCODINGS));
const lineEnd = fc.constantFrom('\n', '\r\n');

/** The file as text in each encoding, decoded apart from the code under test. */
function readings(bytes) {
  const even = Buffer.from(bytes.subarray(0, bytes.length & ~1));
  return [bytes.toString(), even.toString('utf16le'), even.swap16().toString('utf16le')];
}

/** What `parse` gives, or nothing if it refuses in the proper way. */
function parsed(parse, bytes) {
  try {
    return parse(bytes);
  } catch (error) {
    assert.ok(error instanceof SecretFault, error.stack);
  }
}

const keyFile = fc.record({
  key: fc.oneof(
    ...[16, 32].map((length) => fc.uint8Array({ minLength: length, maxLength: length })),
  ),
  form: fc.constantFrom('hex', 'HEX', 'base64', 'base64url'),
  before: fc.constantFrom('', '  ', '\n', '# clé\n\n'),
  after: fc.constantFrom('', '\n', ' \t\n\n', ' # mine\n'),
  lineEnd,
  encoding,
});

function checkKeyFile(parse, { key, form, before, after, lineEnd, encoding }, changes) {
  const written = Buffer.from(key).toString(form);
  const line = form === 'HEX' ? written.toUpperCase() : written;
  const file = ENCODINGS[encoding](`${before}${line}${after}`.replaceAll('\n', lineEnd));
  // Unpadded base64 that happens to be all hex digits is ambiguous, and is refused.
  const isAmbiguous = form === 'base64url' && /^(0x)?[0-9a-f]+$/i.test(line);
  if (!isAmbiguous) assert.deepEqual([...(parsed(parse, file) ?? [])], [...key]);

  const bytes = edited(file, changes);
  const result = parsed(parse, bytes);
  if (!result) return;
  assert.ok([16, 32].includes(result.length));
  const [hex, ...base64] = ['hex', 'base64', 'base64url'].map((name) =>
    Buffer.from(result).toString(name).replace(/=+$/, ''),
  );
  const isAllThatItSays = readings(bytes).some((text) => {
    const rest = text.replace(/#[^\r\n]*/g, '').replace(/[\s:]/g, '');
    return (
      rest.toLowerCase().replace(/^0x/, '') === hex || base64.includes(rest.replace(/=+$/, ''))
    );
  });
  assert.ok(isAllThatItSays, 'the file was taken for a key that it does not spell out');
}

const passphraseFile = fc.record({
  passphrase: fc
    .string({ unit: 'grapheme', minLength: 1 })
    .filter((text) => text.trim() !== '' && !/\p{Cc}|\ufeff/u.test(text)),
  end: fc.constantFrom('', '\n', '\r\n'),
  encoding,
});

function checkPassphraseFile(parse, { passphrase, end, encoding }, changes) {
  const file = ENCODINGS[encoding](passphrase + end);
  assert.equal(parsed(parse, file), passphrase);
  const bytes = edited(file, changes);
  const result = parsed(parse, bytes);
  if (result === undefined) return;
  const blankLines = /^\ufeff?([^\S\ufeff]*[\r\n])?|[\r\n][^\S\ufeff]*$/g;
  const lines = readings(bytes).map((text) => text.replace(blankLines, ''));
  assert.ok(lines.includes(result), 'the file was taken for a passphrase that it does not hold');
}

const key = random.bytes(32);
const age = (armor) => () => ageEncryptStream('passphrase', { workFactor: 1, armor });
const unage = () => ageDecryptStream('passphrase', { maxWorkFactor: 4 });
const withoutMargins = (text) =>
  text.replace(/^(\xef\xbb\xbf)?[\t-\r ]*/, '').replace(/(?<![\t-\r ])[\t-\r ]*$/, '');

testProperties({
  'an age file opens only if it is unchanged': await formatProperty(age(false), unage),
  'an armored file opens only if its margins and line ends are all that changed':
    await formatProperty(age(true), unage, (text) => withoutMargins(text).replaceAll('\r\n', '\n')),
  'a Cobblestone file opens only if it is unchanged': await formatProperty(
    () => encryptStream(key),
    () => decryptStream(key),
  ),
  'a key file gives the key that it spells out, or a fault': {
    runs: 1500,
    property: (parse) => fc.property(keyFile, edits, (...args) => checkKeyFile(parse, ...args)),
    subject: parseKeyFile,
    // Reads hex as far as it goes, as `Buffer.from` does.
    control(bytes) {
      const start = Buffer.from(bytes.toString(), 'hex');
      return [16, 32].includes(start.length) ? start : parseKeyFile(bytes);
    },
  },
  'a passphrase file gives its one line, or a fault': {
    runs: 800,
    property: (parse) =>
      fc.property(passphraseFile, edits, (...args) => checkPassphraseFile(parse, ...args)),
    subject: parsePassphraseFile,
    control: (bytes) => parsePassphraseFile(bytes).trim(),
  },
});
