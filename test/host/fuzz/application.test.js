// Whatever is done to a token, a key or a password string, the result is right or a named error.

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { xchacha20poly1305 } from 'fleetcipher/chacha';
import { keyring } from 'fleetcipher/keyring';
import { needsRehash, verifyPassword } from 'fleetcipher/password';
import { fixture, subkey } from '../../support/application.js';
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
const tokenOf = (sealed) =>
  Buffer.from(concat(hex('0100000003'), nonce, sealed)).toString('base64url');
const token = tokenOf(xchacha20poly1305(key, nonce).encrypt(text('a note!')));
const expiring = tokenOf(
  xchacha20poly1305(subkey(key, 'token'), nonce, text('p')).encrypt(hex('0000ffffffffffff3137')),
);

const { cheapHash, password } = fixture('stored');

/** The fields of a password string, by a far more lenient reading than the library's. */
function meaningOf(stored) {
  const fields = stored.replace(/\0+$/, '').trim().split('$');
  const bytes = fields.splice(-2).map((field) => Buffer.from(field, 'base64'));
  return [fields.join().replace(/,data=(?=,|$)/, ''), ...bytes];
}

const foreign = fixture('foreign-passwords');

/** An edit can raise a cost to seconds, so this gives up on long work, with no verdict. */
const briefly = (verify, stored, tried) =>
  verify(stored, tried, { maxMemory: 2 ** 17, signal: AbortSignal.timeout(200) }).catch((error) => {
    if (error.name !== 'TimeoutError') throw error;
  });

testProperties({
  'a string of bcrypt or Django gives a verdict or a named error, and never lets a stranger in': {
    runs: 700,
    subject: verifyPassword,
    control: (stored, _, options) => verifyPassword(stored, foreign.password, options),
    property: (verify) =>
      fc.asyncProperty(fc.oneof(...Object.values(foreign.strings).map(edited)), async (stored) => {
        const codes = ['ERR_FORMAT', 'ERR_LIMIT'];
        const verdict = await outcome(codes, () => briefly(verify, stored, 'another password'));
        assert.notEqual(verdict, true);
        const isStale = await outcome(codes, () => needsRehash(stored));
        if (verdict === false) assert.equal(isStale, true);
      }),
  },

  'a bcrypt string verifies only as it was written': {
    runs: 500,
    subject: verifyPassword,
    control: (stored, ...rest) => verifyPassword(stored.slice(0, 60), ...rest),
    property: (verify) =>
      fc.asyncProperty(edited(foreign.strings.bcrypt), async (stored) => {
        const codes = ['ERR_FORMAT', 'ERR_LIMIT'];
        if (!(await outcome(codes, () => briefly(verify, stored, foreign.password)))) return;
        // The version's letter and the spare bits of the salt's last digit do not count.
        const meaning = (text) => text.slice(3, 28) + text.slice(29);
        assert.equal(meaning(stored.replace(/\0+$/, '').trim()), meaning(foreign.strings.bcrypt));
      }),
  },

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

  'only the expiring token that was made opens': {
    runs: 500,
    subject: (string) => ring.openToken(string, { purpose: 'p' }),
    control: (string) => ring.openToken(string.trim(), { purpose: 'p' }),
    property: (openToken) =>
      fc.asyncProperty(edited(expiring), async (string) => {
        const codes = ['ERR_FORMAT', 'ERR_UNKNOWN_KEY', 'ERR_AUTHENTICATION'];
        const opened = await outcome(codes, () => openToken(string));
        assert.equal(opened, string === expiring ? 17 : undefined);
      }),
  },

  'any JSON value comes back from a token': {
    runs: 300,
    subject: (value) => value,
    control: String,
    property: (prepare) =>
      fc.asyncProperty(fc.jsonValue({ stringUnit: 'binary' }), async (value) => {
        const made = ring.sealToken(prepare(value), { purpose: 'p', expiresIn: 3600 });
        assert.equal(JSON.stringify(ring.openToken(made, { purpose: 'p' })), JSON.stringify(value));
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
          const digits = string.replace(/^\s*0x(?=.{64})|[\s:]/gis, '');
          const spelt = keyring({
            1: Buffer.from(digits, digits.length === 64 ? 'hex' : 'base64'),
          });
          assert.equal(await outcome([], () => made.openText(spelt.sealText('a'))), 'a');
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
