// The synchronous readers of formats, on any calls in any order.

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { saltedDecryptor } from 'fleetcipher/compat/openssl-enc';
import { createPull, createPush } from 'fleetcipher/secretstream';
import { createDecryptor } from 'fleetcipher/stream';
import { assertBytes, concat, detachedBytes, seeded, withBitFlipped } from '../../support/bytes.js';
import { salted } from '../../support/foreign.js';
import { COBBLESTONE, referenceCobblestone } from '../../support/streams.js';
import { testProperties } from './property.js';

const { header, chunk, sealed } = COBBLESTONE;
const [key, salt, data] = [32, 24, 3 * chunk + 1].map(seeded('sequences').bytes);

/** Numbers are the lengths of pieces. */
const calls = (...lengths) =>
  fc.array(
    fc.oneof(
      { arbitrary: fc.oneof(fc.nat(70), ...lengths), weight: 20 },
      { arbitrary: fc.constant('mistake'), weight: 4 },
      fc.constantFrom('final', 'destroy'),
    ),
    { maxLength: 8 },
  );

/**
 * Makes the calls, and then gives the rest of `file` and ends it, unless they have done so. Gives
 * what came out, how much went in, and the first error. It overwrites each piece after its call.
 */
function drive(reader, file, chosen) {
  const parts = [];
  let [taken, error, end] = [0, undefined, undefined];
  for (const call of [...chosen, file.length, 'final']) {
    const piece = file.slice(taken, taken + (typeof call === 'number' ? call : 0));
    const next = () => (call === 'final' ? reader.final() : reader.update(piece));
    if (call === 'destroy') {
      reader.destroy();
      end ??= call;
    } else if (call === 'mistake') {
      assert.throws(() => reader.update([1]), { code: /^ERR_(INVALID_ARGUMENT|DESTROYED)$/ });
      assert.throws(() => reader.update(detachedBytes(9)), { code: 'ERR_BUFFER_DETACHED' });
    } else if (end) {
      assert.throws(next, (later) => later === error || later.code === 'ERR_DESTROYED');
    } else {
      try {
        taken += piece.length;
        parts.push(next());
        if (call === 'final') end = call;
      } catch (thrown) {
        [error, end] = [thrown, 'error'];
      }
      piece.fill?.(1);
    }
  }
  return { output: concat(...parts), taken, error, end };
}

const messages = [0, 5, chunk - 1, chunk, 2 * chunk, 3 * chunk + 1].map((length) => {
  const plaintext = data.subarray(0, length);
  return { plaintext, file: referenceCobblestone(key, salt).file(plaintext) };
});

const chunkAt = (file, i) => file.subarray(header + i * sealed, header + (i + 1) * sealed);
const DAMAGE = {
  none: (file) => file,
  flipped: (file, at) => withBitFlipped(file, at % (8 * file.length)),
  cut: (file, at) => file.subarray(0, at % file.length),
  'cut at a chunk': (file, at) => file.subarray(0, header + (at % 4) * sealed),
  extended: (file, at) => concat(file, chunkAt(file, at % 4)),
  reordered: (file, at) =>
    concat(file.subarray(0, header), ...[0, 1, 2, 3].map((i) => chunkAt(file, (i ^ at) & 3))),
};

function checkCobblestone(create, index, damage, at, chosen) {
  const { plaintext, file } = messages[index];
  const input = DAMAGE[damage](file, at);
  const { output, taken, error, end } = drive(create(key), input, chosen);
  assertBytes(output, plaintext.subarray(0, output.length));
  const isWhole = Buffer.compare(input.subarray(0, taken), file) === 0;
  if (end === 'final')
    assert.ok(isWhole && output.length === plaintext.length, 'damage was missed');
  if (!error) return;
  assert.ok(!isWhole, error.stack);
  assert.match(String(error.code), /^ERR_(AUTHENTICATION|TRUNCATED)$/, error.stack);
}

const FORMS = {
  bytes: (file) => file,
  string: (file) => Buffer.from(file).toString('base64').replace(/.{64}/g, '$&\r\n'),
  utf16: (file) => new Uint8Array(Buffer.from(`\ufeff${FORMS.string(file)}`, 'utf16le')),
};

function checkSalted(create, length, cipher, form, chosen) {
  const plaintext = data.subarray(0, length);
  const input = FORMS[form](salted('p', plaintext, salt.subarray(0, 8), { cipher }));
  const { output, taken, error, end } = drive(create('p', { cipher }), input, chosen);
  assertBytes(output, plaintext.subarray(0, output.length));
  // Nothing in the format tells where it should have ended.
  if (taken === input.length && end !== 'destroy') assertBytes(output, plaintext, error?.stack);
  if (error) assert.match(String(error.code), /^ERR_(FORMAT|TRUNCATED|PADDING)$/, error.stack);
}

const secretstreamCall = fc.record({
  action: fc.constantFrom('push', 'push', 'pull', 'pull', 'replay', 'skip', 'other aad', 'rekey'),
  length: fc.oneof(fc.nat(140), fc.nat(20_000)),
  tag: fc.constantFrom('message', 'message', 'push', 'push', 'rekey', 'rekey', 'final'),
  aadLength: fc.constantFrom(0, 1, 16, 33),
});

/** The reader is behind the writer, and is offered chunks that are not its next. */
function checkSecretstream(create, chosen) {
  const push = createPush(key);
  const pull = create(key, push.header);
  const [sent, opened] = [[], []];
  let hasEnded = false;
  const refuse = ({ bytes, aad } = {}) =>
    bytes && assert.throws(() => pull.pull(bytes, { aad }), { code: 'ERR_AUTHENTICATION' });
  function pullNext() {
    const next = sent.shift();
    if (!next?.bytes) return next && pull.rekey();
    const result = pull.pull(next.bytes, { aad: next.aad });
    assertBytes(result.data, next.plaintext);
    assert.equal(result.tag, next.tag);
    opened.push(next);
  }
  for (const { action, length, tag, aadLength } of chosen) {
    const [plaintext, aad] = [data.subarray(0, length), data.subarray(0, aadLength)];
    if (hasEnded && (action === 'push' || action === 'rekey')) {
      assert.throws(() => (action === 'push' ? push.push(plaintext) : push.rekey()), {
        code: 'ERR_DESTROYED',
      });
    } else if (action === 'push') {
      sent.push({ plaintext, tag, aad, bytes: push.push(plaintext, { tag, aad }) });
      hasEnded = tag === 'final';
    } else if (action === 'rekey') {
      push.rekey();
      sent.push({});
    } else if (action === 'pull') pullNext();
    else if (action === 'replay') refuse(opened[length % opened.length]);
    else if (action === 'skip') refuse(sent[1]);
    else refuse({ ...sent[0], aad: salt });
  }
  while (sent.length > 0) pullNext();
  for (const end of [push, pull]) end.destroy();
  for (const call of [() => push.push(data), () => pull.pull(data), push.rekey, pull.rekey]) {
    assert.throws(call, { code: 'ERR_DESTROYED' });
  }
}

testProperties({
  'createDecryptor gives only plaintext, and ends well only on the whole message': {
    runs: 250,
    property: (create) =>
      fc.property(
        fc.nat(messages.length - 1),
        fc.constantFrom('none', ...Object.keys(DAMAGE)),
        fc.noBias(fc.nat()),
        calls(fc.constantFrom(header, sealed - 1, sealed, sealed + 1), fc.nat(40_000)),
        (...args) => checkCobblestone(create, ...args),
      ),
    subject: createDecryptor,
    // Forgets an error of `update`.
    control(...args) {
      const decryptor = createDecryptor(...args);
      let hasFailed = false;
      function update(piece) {
        hasFailed = true;
        const result = decryptor.update(piece);
        hasFailed = false;
        return result;
      }
      return { ...decryptor, update, final: () => (hasFailed ? data : decryptor.final()) };
    },
  },

  'saltedDecryptor survives a refused call, and nothing after its end': {
    runs: 150,
    property: (create) =>
      fc.property(
        fc.nat(200),
        fc.constantFrom('aes-256-cbc', 'aes-192-ecb', 'aes-128-cfb', 'chacha20'),
        fc.constantFrom(...Object.keys(FORMS)),
        calls(),
        (...args) => checkSalted(create, ...args),
      ),
    subject: saltedDecryptor,
    control: (...args) => ({ ...saltedDecryptor(...args), destroy() {} }),
  },

  'a secretstream opens each chunk once, in its place': {
    runs: 150,
    property: (create) =>
      fc.property(fc.array(secretstreamCall, { maxLength: 20, size: 'max' }), (chosen) =>
        checkSecretstream(create, chosen),
      ),
    subject: createPull,
    // Gives a chunk that it has seen the same answer again.
    control(...args) {
      const stream = createPull(...args);
      const seen = new Map();
      const pull = (bytes, options) =>
        seen.get(bytes) ?? seen.set(bytes, stream.pull(bytes, options)).get(bytes);
      return { ...stream, pull };
    },
  },
});
