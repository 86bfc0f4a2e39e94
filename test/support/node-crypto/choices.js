// Random arguments for node:crypto, right and wrong, from a source of `seeded`.

import { createSecretKey } from 'node:crypto';
import { atOffset } from '../bytes.js';

/** The adapter follows Node 26. Under an earlier release, the calls that have changed are left out. */
export const IS_FOLLOWED = Number.parseInt(process.versions.node, 10) >= 26;

const ENCODINGS = ['utf8', 'hex', 'base64', 'base64url', 'latin1', 'ascii', 'utf16le'];
const SPELLINGS = ['UTF-8', 'HEX', 'Base64', 'binary', 'ucs2', 'UCS-2', 'utf-16le'];
const CHARACTERS = [...'aZ09 \n=+/-_éÿ\0€語😀\ufeff', '\ud800', '\udc00'];
const NOT_BYTES = [undefined, null, 7, true, {}, [1, 2], 10n];

export function choices(random) {
  const pick = (list) => list[random.below(list.length)];
  const oneIn = (n) => random.below(n) === 0;
  const length = () => pick([0, 1, 16, 32, random.below(20), random.below(20), random.below(200)]);
  const text = () => Array.from({ length: random.below(24) }, () => pick(CHARACTERS)).join('');
  const encoding = () => pick(oneIn(4) ? SPELLINGS : ENCODINGS);

  /** The same bytes as any view, or if `mayBeBuffer` as an `ArrayBuffer`. */
  function view(bytes, mayBeBuffer) {
    const { buffer, byteOffset, length: size } = atOffset(bytes, 8);
    return pick([
      () => Buffer.from(bytes),
      () => new Uint8Array(bytes),
      () => new Uint8Array(buffer, byteOffset, size),
      () => new DataView(buffer, byteOffset, size),
      () => (size % 4 ? new Int8Array(bytes) : new Float32Array(buffer, byteOffset, size / 4)),
      () => (mayBeBuffer ? new Uint8Array(bytes).buffer : Buffer.from(bytes)),
    ])();
  }

  /** `[value, encoding]` that stand for exactly these bytes. */
  function spelled(bytes, mayBeBuffer) {
    if (oneIn(2)) return [view(bytes, mayBeBuffer), oneIn(4) ? encoding() : undefined];
    const name = pick(['hex', 'base64', 'base64url', 'latin1', 'binary']);
    return [Buffer.from(bytes).toString(name), name];
  }

  /** `[value, encoding]` for `update`: bytes, text that may not fit its encoding, or a mistake. */
  function data() {
    if (oneIn(20)) return [pick([...NOT_BYTES, new ArrayBuffer(4)])];
    if (oneIn(2)) return spelled(random.bytes(length()));
    const name = pick([undefined, null, 'buffer', 'utf9', encoding(), encoding(), encoding()]);
    // Releases differ in how they read base64 that has wide characters, or digits after its padding.
    const isAnyText = IS_FOLLOWED || !/base64/i.test(name);
    return [isAnyText ? text() : text().replace(/[^\w +/-]/g, ''), name];
  }

  /** For a password or a salt. */
  function binary() {
    if (oneIn(25)) return pick(NOT_BYTES);
    return oneIn(2) ? text() : view(random.bytes(length()), true);
  }

  /** `[key, encoding]`. */
  const key = (bytes) => (oneIn(6) ? [createSecretKey(bytes)] : spelled(bytes, true));

  /** `value`, or once in `n` times one of the mistakes. */
  const mostly = (value, n, mistakes = NOT_BYTES) => (oneIn(n) ? pick(mistakes) : value);

  const anyCase = (name) => (oneIn(4) ? name.toUpperCase() : name);

  const makers = { length, encoding, view, spelled, data, binary, key, mostly, anyCase };
  return { ...random, pick, oneIn, ...makers };
}
