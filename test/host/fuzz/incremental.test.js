// Calls on a message in pieces, in any order and with mistakes among them, against the one-shot call.

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { encryptor, unverifiedDecryptor } from 'fleetcipher/incremental';
import { assertBytes, concat, detachedBytes, seeded, withBitFlipped } from '../../support/bytes.js';
import { argumentsFor, ONE_PASS, oneShot } from '../../support/incremental.js';
import { testProperties } from './property.js';

/** Around a block, a batch, and the most that an engine takes by copy. */
const length = fc.oneof(
  { arbitrary: fc.nat(40), weight: 8 },
  { arbitrary: fc.constantFrom(15, 16, 17, 63, 64, 128, 129, 256, 1024), weight: 6 },
  { arbitrary: fc.nat(5000), weight: 2 },
  fc.nat(140_000),
);
/** How far after the data the output starts, if there is one. */
const shift = fc.oneof(fc.constantFrom(undefined, 0, 'apart'), fc.integer({ min: -140, max: 140 }));
const MARGIN = 160;
const UNTOUCHED = 0xee;

const step = (name, fields) => fc.record({ name: fc.constant(name), ...fields });
const steps = fc.array(
  fc.oneof(
    { arbitrary: step('update', { length, shift }), weight: 14 },
    { arbitrary: step('mistake', { which: fc.nat() }), weight: 4 },
    { arbitrary: step('other'), weight: 2 },
    step('final'),
    step('destroy'),
  ),
  { maxLength: 14, size: 'max' },
);

/** Each is refused, and leaves the message as it was. */
function mistakes(object, isEncrypting) {
  const data = new Uint8Array(48);
  return [
    ['ERR_INVALID_ARGUMENT', () => object.update('text')],
    ['ERR_INVALID_ARGUMENT', () => object.update(data, new Uint8Array(31))],
    ['ERR_INVALID_ARGUMENT', () => object.update(data, [])],
    ['ERR_BUFFER_DETACHED', () => object.update(detachedBytes(48))],
    ['ERR_BUFFER_DETACHED', () => object.update(data, detachedBytes(64))],
    ...(isEncrypting ? [] : [['ERR_INVALID_ARGUMENT', () => object.final(new Uint8Array(3))]]),
  ];
}

/** Gives a copy of the result. Nothing else changes, and all that was passed is then overwritten. */
function update(object, piece, shift) {
  const arena = new Uint8Array(2 * piece.length + 3 * MARGIN).fill(UNTOUCHED);
  const data = arena.subarray(MARGIN, MARGIN + piece.length);
  data.set(piece);
  const expected = arena.slice();
  const start = MARGIN + (shift === 'apart' ? piece.length : shift);
  const result = object.update(data, shift === undefined ? undefined : arena.subarray(start));
  const copy = result.slice();
  if (shift !== undefined) expected.set(copy, start);
  assertBytes(arena, expected, 'the data and the output');
  for (const bytes of [arena, result]) bytes.fill(1);
  return copy;
}

function outcome(call) {
  try {
    return { bytes: call() };
  } catch (error) {
    assert.match(String(error.code), /^ERR_/, error.stack);
    return { code: error.code };
  }
}

/** What to feed and the tag to claim, for a message of `total` bytes, and what must come of it. */
function plan(args, isEncrypting, total, isForged, random) {
  const cipher = () => oneShot(...args);
  const plaintext = random.bytes(total);
  const sealed = outcome(() => cipher().encrypt(plaintext));
  if (isEncrypting) return { input: plaintext, expected: sealed };
  if (args[0].tagLength) {
    const { bytes } = sealed;
    const sent = isForged ? withBitFlipped(bytes, random.below(8 * bytes.length)) : bytes;
    const [input, tag] = [sent.subarray(0, total), sent.subarray(total)];
    return { input, tag, expected: outcome(() => cipher().decrypt(sent)) };
  }
  const input = isForged ? plaintext : (sealed.bytes ?? plaintext);
  return { input, expected: outcome(() => cipher().decrypt(input)) };
}

function checkCalls(create, entry, seed, isEncrypting, isForged, chosen) {
  const random = seeded(seed);
  const args = argumentsFor(entry, random);
  const all = [...chosen, { name: 'final' }];
  const end = all.findIndex(({ name }) => name === 'final' || name === 'destroy');
  const total = all.slice(0, end).reduce((sum, { length = 0 }) => sum + length, 0);
  const { input, tag, expected } = plan(args, isEncrypting, total, isForged, random);

  const object = create(isEncrypting, args);
  const other = encryptor(...argumentsFor(entry, random));
  for (const bytes of [args[1], args[2], args[3]?.aad]) bytes?.fill(1);
  const wrong = mistakes(object, isEncrypting);
  const parts = [];
  let at = 0;
  for (const { name, length, shift, which } of all.slice(0, end)) {
    if (name === 'update') {
      parts.push(update(object, input.subarray(at, at + length), shift));
      at += length;
    } else if (name === 'other') {
      other.update(random.bytes(37));
    } else {
      const [code, call] = wrong[which % wrong.length];
      assert.throws(call, { code });
    }
  }

  if (all[end].name === 'destroy') {
    object.destroy();
  } else {
    // Padding has made the ciphertext longer than the pieces.
    if (at < input.length) parts.push(update(object, input.subarray(at)));
    const actual = outcome(() => {
      if (!isEncrypting) return concat(...parts, object.final(tag));
      return concat(...parts, ...Object.values(object.final()));
    });
    assert.equal(actual.code, expected.code);
    if (actual.bytes) assertBytes(actual.bytes, expected.bytes);
  }

  for (const { name } of all.slice(end + 1)) {
    if (name === 'destroy') object.destroy();
    const call = name === 'final' ? () => object.final(tag) : () => object.update(input);
    assert.throws(call, { code: 'ERR_DESTROYED' });
  }
}

const create = (isEncrypting, args) => (isEncrypting ? encryptor : unverifiedDecryptor)(...args);

testProperties({
  'any calls give what one call gives, and a refused call changes nothing': {
    runs: 400,
    property: (subject) =>
      fc.property(
        fc.constantFrom(...ONE_PASS.map(({ name }) => name)),
        fc.nat(),
        fc.boolean(),
        fc.constantFrom(false, false, false, true),
        steps,
        (name, ...rest) =>
          checkCalls(
            subject,
            ONE_PASS.find((entry) => entry.name === name),
            ...rest,
          ),
      ),
    subject: create,
    // Takes the data before it looks at the output's length.
    control(...args) {
      const object = create(...args);
      function update(data, output) {
        if (output?.length === 31) outcome(() => object.update(data));
        return object.update(data, output);
      }
      return { ...object, update };
    },
  },
});
