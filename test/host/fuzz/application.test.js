// Whatever is done to a token, a key or a password string, the result is right or a named error.

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { xchacha20poly1305 } from 'fleetcipher/chacha';
import { keyring } from 'fleetcipher/keyring';
import { needsRehash, verifyPassword } from 'fleetcipher/password';
import { fixture } from '../../support/application.js';
import { concat, hex, seeded, text } from '../../support/bytes.js';
import { testProperties } from './property.js';

const WORDS = [...' \n\0=$,+/-_%"09AQé\ud800', '$v=16', ',t=2', ',data=AA', ',keyid=', '$2b$'];

/** `original` with a few cuts and insertions. */
const edited = (original) =>
  fc
    .array(
      fc.record({
        at: fc.oneof(fc.constantFrom(0, original.length), {
          arbitrary: fc.nat(original.length),
          weight: 5,
        }),
        removed: fc.constantFrom(0, 0, 1, 1, 1, 2, 4, Number.POSITIVE_INFINITY),
        inserted: fc.oneof(fc.constantFrom('', ...WORDS), fc.string({ maxLength: 2 })),
        times: fc.constantFrom(1, 1, 1, 1, 1, 2, 12, 2000),
      }),
      { maxLength: 3 },
    )
    .map((edits) =>
      edits.reduce(
        (string, { at, removed, inserted, times }) =>
          string.slice(0, at) + inserted.repeat(times) + string.slice(at + removed),
        original,
      ),
    );

/** What `call` gives, or `undefined` if it fails with one of `codes`. */
async function outcome(codes, call) {
  try {
    return await call();
  } catch (error) {
    assert.ok(codes.includes(error.code), error.stack);
  }
}

const [key, nonce] = [32, 24].map(seeded('tokens').bytes);
const ring = keyring({ 3: key });
const sealed = xchacha20poly1305(key, nonce).encrypt(text('a note!'));
const token = Buffer.from(concat(hex('0100000003'), nonce, sealed)).toString('base64url');

const { cheapHash, password } = fixture('stored');

/** The fields of a password string, by a far more lenient reading than the library's. */
function meaningOf(stored) {
  const fields = stored.replace(/\0+$/, '').trim().split('$');
  const bytes = fields.splice(-2).map((field) => Buffer.from(field, 'base64'));
  return [fields.join().replace(/,data=(?=,|$)/, ''), ...bytes];
}

testProperties({
  'only the token that was made opens': {
    runs: 1500,
    subject: ring.openText,
    control: (string) => ring.openText(string.trim()),
    property: (openText) =>
      fc.asyncProperty(edited(token), async (string) => {
        const codes = ['ERR_FORMAT', 'ERR_UNKNOWN_KEY', 'ERR_AUTHENTICATION'];
        const opened = await outcome(codes, () => openText(string));
        assert.equal(opened, string === token ? 'a note!' : undefined);
        const id = ring.keyId(string);
        if (id !== undefined) assert.equal(id, Buffer.from(string, 'base64url').readUInt32BE(1));
      }),
  },

  'the text of a key gives the bytes that it spells, or is refused': {
    runs: 1000,
    subject: (string) => keyring({ 1: string }),
    control: (string) => keyring({ 1: string.toLowerCase() }),
    property: (ringOf) =>
      fc.asyncProperty(
        fc.oneof(...['hex', 'base64'].map((form) => edited(Buffer.from(key).toString(form)))),
        async (string) => {
          const made = await outcome(['ERR_INVALID_ARGUMENT'], () => ringOf(string));
          if (!made) return;
          const digits = string.replace(/\s/g, '');
          const spelt = keyring({
            1: Buffer.from(digits, digits.length === 64 ? 'hex' : 'base64'),
          });
          assert.equal(await outcome([], () => spelt.openText(made.sealText('a'))), 'a');
        },
      ),
  },

  'a password string verifies only while it means the same': {
    runs: 1500,
    subject: verifyPassword,
    control: (...args) => verifyPassword(...args).then(() => true),
    property: (verify) =>
      fc.asyncProperty(edited(cheapHash), async (stored) => {
        const codes = ['ERR_FORMAT', 'ERR_LIMIT'];
        const options = { maxMemory: 2 ** 17 };
        const isRight = await outcome(codes, () => verify(stored, password, options));
        if (stored === cheapHash) assert.equal(isRight, true);
        if (isRight) assert.deepEqual(meaningOf(stored), meaningOf(cheapHash));
        const isStale = await outcome(codes, () => needsRehash(stored));
        if (isRight !== undefined) assert.equal(isStale, true);
      }),
  },
});
