// Cobblestone-128 and Cobblestone-256: https://c2sp.org/chunked-encryption
//
//     file = salt || commitment || chunks
//     key || base nonce || commitment = HKDF-Expand(SHA-512, input key, info)
//     info = "c2sp.org/chunked-encryption@v1+" || aead || 0x00 || salt || context

import { gcmScheme } from '../api/aes/aead.js';
import { checkInteger, checkSized } from '../api/check.js';
import { concatBytes } from '../api/noble/arrays.js';
import { randomBytes } from '../api/random.js';
import { equal } from '../base/bytes.js';
import { type CodedError, codedError } from '../base/errors.js';
import { sha512 } from '../hash.js';
import { hkdfExpand } from '../kdf.js';
import { looksLikeAge, POWERSHELL_ADVICE, saltedFault } from './age/marks.js';
import { chunks } from './chunker.js';
import type { Program } from './machine.js';
import { type Payload, TAG_BYTES } from './payload.js';
import { ascii, asciiText, bytesOf } from './text.js';

const SALT_BYTES = 24;
const NONCE_BYTES = 12;
const COMMITMENT_BYTES = 32;
export const HEADER_BYTES: number = SALT_BYTES + COMMITMENT_BYTES;
const CHUNK_BYTES = 16384;
const MAX_CHUNKS = 2 ** 38;

/** The secrets of one message: the input key until its salt is known, and then the derived key. */
export class MessageKeys {
  #secret: Uint8Array;
  readonly #context: Uint8Array;

  constructor(key: unknown, context: unknown) {
    const checked = checkSized(key, 'key', [16, 32]);
    this.#context = bytesOf(context ?? '', 'context');
    this.#secret = new Uint8Array(checked);
  }

  /** Begins a new message. */
  create(): { header: Uint8Array; payload: Payload } {
    const salt = randomBytes(SALT_BYTES);
    const { commitment, payload } = this.#derive(salt);
    return { header: concatBytes(salt, commitment), payload };
  }

  /** Checks the header of an existing message, or as much of one as there was. */
  open(header: Uint8Array): Payload {
    if (header.length === HEADER_BYTES) {
      const { commitment, payload } = this.#derive(header.subarray(0, SALT_BYTES));
      if (equal(commitment, header.subarray(SALT_BYTES))) return payload;
    }
    throw headerFault(header);
  }

  wipe(): void {
    this.#secret.fill(0);
  }

  #derive(salt: Uint8Array): { commitment: Uint8Array; payload: Payload } {
    const keyBytes = this.#secret.length;
    const label = ascii(`c2sp.org/chunked-encryption@v1+AEAD_AES_${8 * keyBytes}_GCM\0`);
    const info = concatBytes(label, salt, this.#context);
    // `hkdfExpand` wants a key as long as a digest. HMAC pads keys with zeros, so this is the same.
    const prk = new Uint8Array(sha512.outputLen);
    prk.set(this.#secret);
    const derived = hkdfExpand(sha512, prk, info, keyBytes + NONCE_BYTES + COMMITMENT_BYTES);
    prk.fill(0);
    this.wipe();
    this.#secret = derived;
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
function headerFault(header: Uint8Array): CodedError {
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
  const message =
    isUtf16 || isUtf8
      ? `the header is damaged: it was saved as text, as PowerShell's ">" does. ${POWERSHELL_ADVICE}`
      : 'the key or context does not match, or the header is damaged';
  return codedError('ERR_AUTHENTICATION', message);
}

/** The final chunk is always short, so there is one more chunk than there are whole ones. */
export function cobblestoneSize(plaintextLength: unknown): number {
  const length = checkInteger(plaintextLength, 'plaintextLength', 0, MAX_CHUNKS * CHUNK_BYTES - 1);
  return HEADER_BYTES + length + TAG_BYTES * (Math.floor(length / CHUNK_BYTES) + 1);
}

export function cobblestoneWriter(key: unknown, context: unknown): Program {
  const keys = new MessageKeys(key, context);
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
  const keys = new MessageKeys(key, context);
  return {
    *steps(input) {
      const payload = keys.open(yield* input.take(HEADER_BYTES));
      yield* chunks(input, payload, false);
    },
    wipe: () => keys.wipe(),
  };
}
