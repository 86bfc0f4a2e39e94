// Cobblestone-128 and Cobblestone-256: https://c2sp.org/chunked-encryption
//
//     file = salt || commitment || chunks
//     key || base nonce || commitment = HKDF-Expand(SHA-512, input key, info)
//     info = "c2sp.org/chunked-encryption@v1+" || aead || 0x00 || salt || context

import { gcmScheme } from '../api/aes/aead.js';
import { checkInteger, checkNotZeros, checkSized } from '../api/check.js';
import { randomBytes } from '../api/random.js';
import { EMPTY, equal, joinBytes } from '../base/bytes.js';
import { type CodedError, codedError } from '../base/errors.js';
import { sha512 } from '../hash.js';
import { hkdfExpand } from '../kdf.js';
import { looksLikeAge, POWERSHELL_ADVICE, saltedFault } from './age/marks.js';
import { chunks } from './chunker.js';
import type { Program } from './machine.js';
import { type Payload, TAG_BYTES } from './payload.js';
import { ringKeysOf } from './ring-keys.js';
import { ascii, asciiText, bytesOf } from './text.js';

const KEY_LENGTHS = [16, 32];
const SALT_BYTES = 24;
const NONCE_BYTES = 12;
const COMMITMENT_BYTES = 32;
export const HEADER_BYTES: number = SALT_BYTES + COMMITMENT_BYTES;
const CHUNK_BYTES = 16384;
const MAX_CHUNKS = 2 ** 38;

/** A key that a message may be under. Only a ring's keys have ids. */
interface InputKey {
  readonly id?: number;
  readonly bytes: Uint8Array;
}

/** The key to write under: a ring's current one. */
function keyForWriting(key: unknown): InputKey {
  const ring = ringKeysOf(key);
  ring?.checkCurrent();
  const bytes = ring?.byId.get(ring.current) ?? checkSized(key, 'key', KEY_LENGTHS);
  return { bytes: checkNotZeros(bytes, 'key') };
}

/** The keys to try, a ring's current one first. */
function keysForReading(key: unknown): InputKey[] {
  const ring = ringKeysOf(key);
  if (!ring) return [{ bytes: checkSized(key, 'key', KEY_LENGTHS) }];
  const keys = Array.from(ring.byId, ([id, bytes]) => ({ id, bytes }));
  return keys.sort((a, b) => Number(b.id === ring.current) - Number(a.id === ring.current));
}

/** The secrets of one message: input keys until its salt is known, and then what was derived. */
export class MessageKeys {
  readonly #context: Uint8Array;
  readonly #inputKeys: InputKey[];
  /** The key, the base nonce and the commitment. */
  #derived = EMPTY;

  /** Copies `key`, which is bytes or a keyring. */
  constructor(key: unknown, context: unknown, purpose: 'write' | 'read') {
    // The context comes first, since its getters could wipe the key.
    this.#context = bytesOf(context ?? '', 'context');
    const keys = purpose === 'write' ? [keyForWriting(key)] : keysForReading(key);
    this.#inputKeys = keys.map(({ id, bytes }) => ({ id, bytes: new Uint8Array(bytes) }));
  }

  /** Begins a new message. */
  create(): { header: Uint8Array; payload: Payload } {
    const salt = randomBytes(SALT_BYTES);
    const { commitment, payload } = this.#derive(this.#inputKeys[0].bytes, salt);
    this.#wipeInputKeys();
    return { header: joinBytes([salt, commitment]), payload };
  }

  /** Finds the key that a header commits to. It takes as much of a header as there was. */
  open(header: Uint8Array): { keyId: number | undefined; payload: Payload } {
    for (const { id, bytes } of header.length === HEADER_BYTES ? this.#inputKeys : []) {
      const { commitment, payload } = this.#derive(bytes, header.subarray(0, SALT_BYTES));
      if (!equal(commitment, header.subarray(SALT_BYTES))) continue;
      this.#wipeInputKeys();
      return { keyId: id, payload };
    }
    throw headerFault(header, this.#inputKeys.length);
  }

  wipe(): void {
    this.#wipeInputKeys();
    this.#derived.fill(0);
  }

  /** They also leave the list, so that nothing is ever derived from their zeros. */
  #wipeInputKeys(): void {
    for (const { bytes } of this.#inputKeys.splice(0)) bytes.fill(0);
  }

  #derive(inputKey: Uint8Array, salt: Uint8Array): { commitment: Uint8Array; payload: Payload } {
    const keyBytes = inputKey.length;
    const label = ascii(`c2sp.org/chunked-encryption@v1+AEAD_AES_${8 * keyBytes}_GCM\0`);
    const info = joinBytes([label, salt, this.#context]);
    // `hkdfExpand` wants a key as long as a digest. HMAC pads keys with zeros, so this is the same.
    const prk = new Uint8Array(sha512.outputLen);
    prk.set(inputKey);
    const derived = hkdfExpand(sha512, prk, info, keyBytes + NONCE_BYTES + COMMITMENT_BYTES);
    prk.fill(0);
    this.#derived.fill(0);
    this.#derived = derived;
    const cipher = {
      scheme: gcmScheme(),
      key: derived.subarray(0, keyBytes),
      nonce: derived.subarray(keyBytes, keyBytes + NONCE_BYTES),
      counterEnd: NONCE_BYTES,
      chunkLength: CHUNK_BYTES,
    };
    return {
      commitment: derived.subarray(keyBytes + NONCE_BYTES),
      payload: { cipher, start: HEADER_BYTES, maxChunks: MAX_CHUNKS },
    };
  }
}

/** The format has no magic number, so only a header that failed is searched for those of others. */
function headerFault(header: Uint8Array, keyCount: number): CodedError {
  const text = asciiText(header);
  // Without its zero bytes, ASCII that was saved as UTF-16 reads as itself.
  if (looksLikeAge(text.replace(/^\xff\xfe|\0/g, ''))) {
    return codedError('ERR_FORMAT', 'the input is an age file, which a key does not open');
  }
  const salted = saltedFault(text);
  if (salted) return salted;
  if (header.length < HEADER_BYTES) {
    const message = `the input is truncated: it ends within the ${HEADER_BYTES}-byte header`;
    return codedError('ERR_TRUNCATED', message);
  }
  // A byte-order mark alone starts one good header in 65,536, so it takes zero bytes too.
  const isUtf16 = text.startsWith('\xff\xfe') && text.split('\0').length > 5;
  // Random bytes that were read as UTF-8 are full of U+FFFD.
  const isUtf8 = text.split('\xef\xbf\xbd').length > 2;
  const note = keyCount > 1 ? ` (${keyCount} keys were tried)` : '';
  const message =
    isUtf16 || isUtf8
      ? `the header is damaged: it was saved as text, as PowerShell's ">" does. ${POWERSHELL_ADVICE}`
      : `the key or context does not match, or the header is damaged${note}`;
  return codedError('ERR_AUTHENTICATION', message);
}

/** The final chunk is always short, so there is one more chunk than there are whole ones. */
export function cobblestoneSize(plaintextLength: unknown): number {
  const length = checkInteger(plaintextLength, 'plaintextLength', 0, MAX_CHUNKS * CHUNK_BYTES - 1);
  return HEADER_BYTES + length + TAG_BYTES * (Math.floor(length / CHUNK_BYTES) + 1);
}

export function cobblestoneWriter(key: unknown, context: unknown): Program {
  const keys = new MessageKeys(key, context, 'write');
  return {
    *steps(input) {
      const { header, payload } = keys.create();
      yield { kind: 'literal', bytes: header };
      yield* chunks(input, payload, true);
    },
    wipe: () => keys.wipe(),
  };
}

export function cobblestoneReader(key: unknown, context: unknown): Program {
  const keys = new MessageKeys(key, context, 'read');
  return {
    *steps(input) {
      const { payload } = keys.open(yield* input.take(HEADER_BYTES));
      yield* chunks(input, payload, false);
    },
    wipe: () => keys.wipe(),
  };
}
