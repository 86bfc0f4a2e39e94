// Random sequences of calls on ciphers.

import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { withBitFlipped } from '../bytes.js';
import { IS_FOLLOWED } from './choices.js';

/** The names that both have. */
export function sharedCiphers(adapter) {
  const known = crypto.getCiphers().map((name) => name.toLowerCase());
  return adapter.getCiphers().filter((name) => known.includes(name));
}

/** Arguments that are right. */
function settingsFor(name, choose) {
  const { mode, keyLength, ivLength = 0 } = crypto.getCipherInfo(name);
  const kind = name === 'chacha20-poly1305' ? 'poly' : name.endsWith('-pad') ? 'wrap-pad' : mode;
  const ivLengths = { gcm: [12, 12, 12, 1, 7, 16, 128], ccm: [7, 11, 12, 13] }[kind];
  const tagLengths = {
    gcm: [undefined, undefined, 4, 8, 12, 15, 16],
    ccm: [4, 10, 16],
    poly: [undefined, undefined, 1, 12, 16],
    siv: [undefined, 16],
    'gcm-siv': [undefined, 16],
  }[kind];
  const iv = choose.bytes(choose.pick(ivLengths ?? [ivLength]));
  // A counter that is about to carry, or to wrap around.
  if (choose.oneIn(5)) iv.fill(0xff, 0, choose.pick([4, 8, 16]));
  const authTagLength = tagLengths && choose.pick(tagLengths);
  const isOneUnit = ['ccm', 'siv', 'gcm-siv', 'xts', 'wrap', 'wrap-pad'].includes(kind);
  const key = choose.bytes(keyLength);
  return { name, kind, key, iv, authTagLength, isAead: Boolean(tagLengths), isOneUnit };
}

function create(twins, factory, { name, key, iv, authTagLength }, choose) {
  const [keyValue, encoding] = choose.key(key);
  const ivValue = iv.length === 0 && choose.oneIn(2) ? null : choose.view(iv, true);
  const options = encoding || authTagLength ? { encoding, authTagLength } : undefined;
  return twins.create(factory, choose.anyCase(name), keyValue, ivValue, options);
}

function cut(bytes, choose) {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length) {
    pieces.push(bytes.subarray(at, at + choose.length() + (at > 300 ? 2100 : 0)));
  }
  return pieces;
}

/** Gives the bytes of the whole result, or nothing after an error. */
function convert(object, settings, input, choose) {
  const { aad, isOneUnit, isPadded } = settings;
  if (!isPadded) object.call('setAutoPadding', false);
  for (const piece of aad && !['ccm', 'siv'].includes(settings.kind)
    ? cut(aad, choose)
    : aad
      ? [aad]
      : []) {
    const [value, encoding] = choose.spelled(piece, true);
    object.call('setAAD', value, { encoding, plaintextLength: input.length });
  }
  const encoding = choose.pick([undefined, 'buffer', 'hex', 'base64', 'base64url', 'binary']);
  const outcomes = (isOneUnit ? [input] : cut(input, choose)).map((piece) =>
    object.call('update', ...choose.spelled(piece), encoding),
  );
  outcomes.push(object.call('final', encoding));
  if (outcomes.some(({ error }) => error)) return undefined;
  const values = outcomes.map(({ value }) => value);
  return Buffer.isBuffer(values[0])
    ? Buffer.concat(values)
    : Buffer.from(values.join(''), encoding);
}

function plaintextFor({ kind, isPadded, isOneUnit }, choose) {
  const length = (choose.oneIn(12) ? 5000 : choose.length()) + (isOneUnit ? 16 : 0);
  const unit = kind === 'wrap' ? 8 : isPadded ? 1 : 16;
  return choose.bytes(length - (length % unit));
}

/** Encrypts and decrypts as a program would, and now and then changes a bit on the way. */
export function roundTrip(twins, name, choose) {
  const settings = { ...settingsFor(name, choose), isPadded: !choose.oneIn(4) };
  if (settings.isAead && choose.oneIn(2)) settings.aad = choose.bytes(choose.length());
  const plaintext = plaintextFor(settings, choose);
  const cipher = create(twins, 'createCipheriv', settings, choose);
  const sealed = convert(cipher, settings, plaintext, choose);
  const { value: tag } = cipher.call('getAuthTag');

  const decipher = create(twins, 'createDecipheriv', settings, choose);
  if (tag) decipher.call('setAuthTag', ...choose.spelled(tag, true));
  const isDamaged = sealed.length > 0 && choose.oneIn(4);
  const received = isDamaged ? withBitFlipped(sealed, choose.below(8 * sealed.length)) : sealed;
  // Node's GCM-SIV gives the bytes of a forgery, and earlier releases let `final` pass a bad unit.
  if (isDamaged && (settings.kind === 'gcm-siv' || (settings.isOneUnit && !IS_FOLLOWED))) return;
  const opened = convert(decipher, settings, received, choose);
  if (!isDamaged) assert.deepEqual(opened, Buffer.from(plaintext));
}

/** A factory's arguments, with one or two of them wrong. */
export function wrongArguments(twins, name, choose) {
  const { key, iv, authTagLength } = settingsFor(name, choose);
  const { mostly, bytes } = choose;
  const { publicKey } = wrongArguments;
  twins.create(
    choose.pick(['createCipheriv', 'createDecipheriv']),
    mostly(mostly(name, 10), 10, ['', 'aes-256-gmc', 'constructor', 'aes-192-xts']),
    mostly(mostly(key, 8), 5, [bytes(0), bytes(31), 'short', publicKey, key.map(() => 1)]),
    mostly(mostly(iv, 8), 5, [bytes(0), bytes(6), bytes(14), bytes(129), 'sixteen letters.']),
    {
      authTagLength: mostly(authTagLength, 4, [undefined, null, 0, 3, 5, 17, -1, 1.5, '16']),
      encoding: mostly(undefined, 8, [7, 'utf9', 'buffer', 'hex', null]),
    },
  );
}
wrongArguments.publicKey = crypto.generateKeyPairSync('ed25519').publicKey;

/**
 * Any calls in any order. It leaves out those on which the adapter is meant to differ, and which
 * test/host/node-crypto/differences.test.js has.
 */
export function anyOrder(twins, name, choose) {
  const settings = settingsFor(name, choose);
  const { kind, isOneUnit } = settings;
  if (kind === 'ccm' || (isOneUnit && !IS_FOLLOWED)) return;
  const isEncrypting = kind === 'gcm-siv' || choose.oneIn(2);
  const object = create(
    twins,
    isEncrypting ? 'createCipheriv' : 'createDecipheriv',
    settings,
    choose,
  );
  // UTF-16 of random bytes is cut a little differently, and has a test of its own.
  const usual = choose.pick([undefined, choose.encoding().replace(/.*(16|cs).*/i, 'utf8')]);
  const mistakes = [undefined, 'buffer', 'utf9', ...(IS_FOLLOWED ? ['hex'] : [])];
  const output = () => choose.mostly(usual, 8, mistakes);
  let [hasData, hasTag] = [false, false];

  function update() {
    const [value, encoding] = choose.data();
    object.call('update', value, encoding, output());
    hasData = true;
  }
  function setAAD() {
    if (hasData && !IS_FOLLOWED) return;
    const encoding = choose.mostly(undefined, 2, ['latin1', 'utf16le', 'hex', 'utf9', 7]);
    const plaintextLength = choose.mostly(undefined, 8, [5, -1, '5']);
    object.call('setAAD', choose.binary(), { encoding, plaintextLength });
  }
  function useTag() {
    if (isEncrypting) return object.call('getAuthTag');
    const length = choose.pick([settings.authTagLength ?? 16, 0, 3, 17, 5]);
    const { error } = object.call('setAuthTag', ...choose.spelled(choose.bytes(length), true));
    hasTag ||= !error;
  }
  function final() {
    // Without a tag, Node's ChaCha20-Poly1305 may accept the message.
    if (isEncrypting || hasTag || kind !== 'poly') object.call('final', output());
  }
  function setAutoPadding() {
    // After data, this call makes `final` fail in Node's SIV.
    if (hasData && kind === 'siv') return;
    object.call('setAutoPadding', choose.pick([true, false, 0, undefined]));
  }
  const steps = [update, update, update, update, setAAD, useTag, final, setAutoPadding];
  for (let i = choose.below(9); i > 0; i--) choose.pick(steps)();
  for (const step of [final, useTag, choose.pick(steps)]) step();
}

/** The mistakes that CCM adds. After one, Node's object is in no defined state. */
export function ccmMistake(twins, choose) {
  const settings = { ...settingsFor('aes-128-ccm', choose), iv: choose.bytes(13) };
  const [cipher, decipher] = ['createCipheriv', 'createDecipheriv'].map((factory) =>
    create(twins, factory, settings, choose),
  );
  const [first, second] = choose.pick([
    [['setAAD', 'aad']],
    [['setAAD', 'aad', { plaintextLength: 65536 }]],
    [['update', new Uint8Array(65536)]],
    [['getAuthTag']],
    [
      ['update', 'once'],
      ['update', 'twice'],
    ],
    [
      ['setAAD', 'aad', { plaintextLength: 3 }],
      ['update', 'four'],
    ],
  ]);
  cipher.call(...first);
  if (second) cipher.call(...second);
  decipher.call('setAuthTag', choose.bytes(choose.pick([settings.authTagLength, 5, 8])));
  decipher.call('update', 'forged');
  decipher.call('final');
}
