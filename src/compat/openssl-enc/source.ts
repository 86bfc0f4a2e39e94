// The bytes of "Salted__" data, whether they come as they are or as base64 in any Unicode encoding.

import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { EMPTY, joinBytes } from '../../base/bytes.js';
import { type CodedError, codedError } from '../../base/errors.js';
import { Base64Reader } from './base64.js';

export const MAGIC = 'Salted__';

/** Enough to show the magic in UTF-16, after a byte-order mark. */
const START_BYTES = 18;
/** The most that becomes one string. */
const BLOCK_LENGTH = 2 ** 16;

const BASE64_MAGIC = 'U2FsdGVkX1';

/** What other first characters show. */
const OPENINGS: readonly [RegExp, string][] = [
  [/^Salted__/, 'it is binary data that was read as text, so pass its bytes, not a string'],
  [/^["']U2FsdGVkX/, 'it is in quotation marks, so remove them'],
  [/^53616c7465/i, 'it is in hex, so pass hexToBytes(text)'],
  [/^\0?[SU]\0/, 'it may be UTF-16 without a byte-order mark, so save it as UTF-8'],
  [/^\{/, 'it may be JSON. decryptCryptoJS opens the form { ct, iv, s }'],
];

export function notSalted(opening = ''): CodedError {
  const cause =
    OPENINGS.find(([pattern]) => pattern.test(opening))?.[1] ??
    'if it was made with -S or -nosalt, give decryptSalted a "salt"; if with a key, use fleetcipher/aes';
  const fact = `the input does not start with "${MAGIC}" or its base64, "${BASE64_MAGIC}"`;
  return codedError('ERR_FORMAT', `${fact}: ${cause}`);
}

/** Whether the first bytes are those of "Salted__" data itself. */
function hasMagic(start: Uint8Array): boolean {
  const text = legacyHookDecode(start).slice(0, MAGIC.length);
  if (text === '' || !MAGIC.startsWith(text)) return false;
  if (!getBOMEncoding(start)) return true;
  const message =
    'the input is binary "Salted__" data that was damaged by being saved as text, which is ' +
    `what PowerShell's ">" does. It cannot be repaired: encrypt again, with -out or -a`;
  throw codedError('ERR_FORMAT', message);
}

/** For data without a header. 16 bytes of ciphertext are all ASCII text once in 4 million times. */
function isText(start: Uint8Array): boolean {
  if (!/^[ -~\t\r\n]*$/.test(legacyHookDecode(start))) return false;
  if (start.length === 0 || start.length >= 16) return true;
  const message = 'so few bytes could be the ciphertext or its base64: pass the base64 as a string';
  throw codedError('ERR_FORMAT', message);
}

export class Source {
  readonly #needsHeader: boolean;
  readonly #take: (bytes: Uint8Array) => void;
  readonly #base64 = new Base64Reader();
  /** Bytes wait here until there are enough to tell their form. */
  #start: Uint8Array = EMPTY;
  #form: 'binary' | InstanceType<typeof TextDecoder> | undefined;
  /** The first characters that are not white space. */
  #opening = '';

  constructor(needsHeader: boolean, take: (bytes: Uint8Array) => void) {
    this.#needsHeader = needsHeader;
    this.#take = take;
  }

  update(piece: string | Uint8Array): void {
    if (typeof piece === 'string') {
      if (!this.#form) this.#chooseForm();
      this.#readText(piece);
    } else if (this.#form) this.#readBytes(piece);
    else {
      const missing = START_BYTES - this.#start.length;
      this.#start = joinBytes([this.#start, piece.subarray(0, missing)]);
      if (piece.length < missing) return;
      this.#chooseForm();
      this.#readBytes(piece.subarray(missing));
    }
  }

  final(): void {
    if (!this.#form) this.#chooseForm();
    if (typeof this.#form === 'object') this.#readText(this.#form.decode());
    this.#take(this.#base64.final());
  }

  #chooseForm(): void {
    const start = this.#start;
    const isBinary = hasMagic(start) || !(this.#needsHeader || isText(start));
    this.#form = isBinary ? 'binary' : new TextDecoder(getBOMEncoding(start) ?? 'utf-8');
    this.#readBytes(start);
  }

  #readBytes(bytes: Uint8Array): void {
    const form = this.#form;
    if (typeof form !== 'object') this.#take(bytes);
    else {
      for (let at = 0; at < bytes.length; at += BLOCK_LENGTH) {
        this.#readText(form.decode(bytes.subarray(at, at + BLOCK_LENGTH), { stream: true }));
      }
    }
  }

  #readText(text: string): void {
    for (let at = 0; at < text.length; at += BLOCK_LENGTH) {
      const block = text.slice(at, at + BLOCK_LENGTH);
      if (this.#needsHeader) this.#checkOpening(block);
      this.#take(this.#base64.update(block));
    }
  }

  /** Comes before the base64 is judged, so that what is something else altogether is called that. */
  #checkOpening(block: string): void {
    if (this.#opening === BASE64_MAGIC) return;
    this.#opening = (this.#opening + block.replace(/\s+/g, '')).slice(0, BASE64_MAGIC.length);
    if (!BASE64_MAGIC.startsWith(this.#opening)) throw notSalted(this.#opening);
  }
}
