// However a message is cut, the pieces of the result are those of the one-shot call.

import assert from 'node:assert/strict';
import { createCipheriv, createDecipheriv } from 'node:crypto';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { gcm } from 'fleetcipher/aes';
import { encryptor, unverifiedDecryptor } from 'fleetcipher/incremental';
import { assertBytes, concat, hex, seeded, text, toHex } from '../../support/bytes.js';
import { argumentsFor, ONE_PASS, oneShot } from '../../support/incremental.js';

const require = createRequire(import.meta.url);

/** Cuts at random, with many empty and one-byte pieces, and many that end at or beside a block. */
function cut(bytes, random) {
  const pieces = [];
  for (let at = 0; at < bytes.length || random.below(4) === 0; at += pieces.at(-1).length) {
    const toBoundary = 16 * (1 + random.below(8)) - (at % 16);
    const lengths = [
      0,
      1,
      1,
      random.below(40),
      toBoundary,
      toBoundary + 1,
      random.below(bytes.length + 1),
    ];
    pieces.push(bytes.subarray(at, at + lengths[random.below(lengths.length)]));
  }
  return pieces;
}

/** `update`, into new memory or else into an output that overlaps the piece in some way. */
function feed(object, piece, random) {
  if (random.below(2)) return object.update(piece);
  const memory = new Uint8Array(piece.length + 100).fill(0xee);
  memory.set(piece, 40);
  const before = memory.slice();
  const at = [40, random.below(80)][random.below(2)];
  const result = object.update(memory.subarray(40, 40 + piece.length), memory.subarray(at));
  before.set(result, at);
  assertBytes(memory, before, 'only the result is written');
  return result;
}

/** What node:crypto gives for each piece and at the end, and its tag. */
function inNode(name, [, key, nonce, options], pieces, tag) {
  const authTagLength = options?.aad && (options.tagLength ?? 16);
  const create = tag === undefined ? createCipheriv : createDecipheriv;
  const cipher = create(name(key), key, nonce, { authTagLength });
  if (options?.aad) cipher.setAAD(options.aad);
  if (options?.disablePadding) cipher.setAutoPadding(false);
  if (tag) cipher.setAuthTag(tag);
  const results = [...pieces.map((piece) => cipher.update(piece)), cipher.final()];
  return { results, tag: authTagLength && !tag ? cipher.getAuthTag() : undefined };
}

function assertRoundTrip(entry, args, data, random) {
  const pieces = cut(data, random);
  const encrypting = encryptor(...args);
  const results = pieces.map((piece) => feed(encrypting, piece, random));
  const { ciphertext: last, tag } = encrypting.final();
  const ciphertext = concat(...results, last);
  assert.equal(tag !== undefined, entry.isAead);
  assertBytes(tag ? concat(ciphertext, tag) : ciphertext, oneShot(...args).encrypt(data));

  const sealedPieces = cut(ciphertext, random);
  const decrypting = unverifiedDecryptor(...args);
  const opened = sealedPieces.map((piece) => feed(decrypting, piece, random));
  assertBytes(concat(...opened, decrypting.final(tag)), data);

  if (!entry.takesWholeBlocks) {
    const lengths = (list) => list.map(({ length }) => length);
    assert.deepEqual(lengths([...results, ...opened]), lengths([...pieces, ...sealedPieces]));
  }
  if (!entry.inNode) return;
  const theirs = inNode(entry.inNode, args, pieces);
  assert.deepEqual([...results, last].map(toHex), theirs.results.map(toHex));
  if (tag) assertBytes(tag, theirs.tag);
  assertBytes(concat(...inNode(entry.inNode, args, sealedPieces, tag ?? null).results), data);
}

for (const entry of ONE_PASS) {
  test(`incremental: ${entry.name} cut at random equals one call`, () => {
    const random = seeded(`pieces ${entry.name}`);
    // Past the addon's limit for copying, and past the window.
    const long = entry.name === 'cfb8' ? [5000] : [5000, 140_000];
    for (const length of [
      0,
      1,
      16,
      128,
      ...Array.from({ length: 20 }, () => random.below(600)),
      ...long,
    ]) {
      const args = argumentsFor(entry, random);
      const data = random.bytes(args[3]?.disablePadding ? length & ~15 : length);
      assertRoundTrip(entry, args, data, random);
    }
  });

  test(`incremental: ${entry.name} from require works with an encryptor from import`, () => {
    const random = seeded('require');
    const [, ...rest] = argumentsFor(entry, random);
    const library = ['aes', 'chacha', 'aegis'].map((name) => require(`fleetcipher/${name}`));
    const factory = Object.assign({}, ...library)[entry.name];
    assert.notEqual(factory, entry.factory);
    assertRoundTrip(entry, [factory, ...rest], random.bytes(208), random);
  });

  if (!entry.isAead) continue;
  test(`incremental: ${entry.name} takes associated data longer than the window`, () => {
    const random = seeded('aad');
    const args = argumentsFor(entry, random);
    args[3].aad = random.bytes(70_001);
    assertRoundTrip(entry, args, random.bytes(50), random);
  });
}

test('incremental: AES-256-GCM over two pieces of text, as Node 20 gave it', () => {
  const key = hex('404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f');
  const { update, final } = encryptor(gcm, key, hex('a0a1a2a3a4a5a6a7a8a9aaab'));
  assert.equal(toHex(update(text('Crate 41 '))), '94fd674b87cba81c59');
  assert.equal(toHex(update(text('leaves at noon.'))), '03249fffd943d68e63d5a98300eb03');
  assert.deepEqual(final(), { ciphertext: hex(''), tag: hex('5c82820bf6aeead848f6d3e664798a8d') });
});
