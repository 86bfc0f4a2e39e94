// The bytes of "Salted__" data, whether they come as they are or as base64 in any Unicode encoding.

import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { concatBytes } from '../../api/noble/arrays.js';
import { EMPTY } from '../../base/bytes.js';
import { type CodedError, codedError } from '../../base/errors.js';
import { Base64Reader } from './base64.js';

export const MAGIC = 'Salted__';

/** Enough to show the magic in UTF-16, after a byte-order mark. */
const START_BYTES = 18;
/** The most that becomes one string. */
const BLOCK_LENGTH = 2 ** 16;

export function notSalted(): CodedError {
  const message =
    'the input is not "Salted__" data or its base64, which starts with "U2FsdGVkX1". Data made ' +
    'with a key (-K), with -nosalt or by OpenSSL 3 with -S has no such header: use fleetcipher/aes';
  return codedError('ERR_FORMAT', message);
}

export class Source {
  readonly #take: (bytes: Uint8Array) => void;
  readonly #base64 = new Base64Reader();
  /** Bytes wait here until there are enough to tell their form. */
  #start: Uint8Array = EMPTY;
  #form: 'binary' | InstanceType<typeof TextDecoder> | undefined;
  /** The first characters that are not white space. */
  #opening = '';

  constructor(take: (bytes: Uint8Array) => void) {
    this.#take = take;
  }

  update(piece: string | Uint8Array): void {
    if (typeof piece === 'string') {
      if (!this.#form) this.#chooseForm();
      this.#readText(piece);
    } else if (this.#form) this.#readBytes(piece);
    else {
      const missing = START_BYTES - this.#start.length;
      this.#start = concatBytes(this.#start, piece.subarray(0, missing));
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
    const encoding = getBOMEncoding(start);
    const text = legacyHookDecode(start).slice(0, MAGIC.length);
    const isBinary = text !== '' && MAGIC.startsWith(text);
    if (isBinary && encoding) {
      const message =
        'the input is binary "Salted__" data that was damaged by being saved as text, which is ' +
        `what PowerShell's ">" does. It cannot be repaired: encrypt again, with -out or -a`;
      throw codedError('ERR_FORMAT', message);
    }
    this.#form = isBinary ? 'binary' : new TextDecoder(encoding ?? 'utf-8');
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
      // Before the base64 is judged, so that what is something else altogether is called that.
      this.#opening = (this.#opening + block.replace(/\s+/g, '')).slice(0, 10);
      if (this.#opening.startsWith(MAGIC)) {
        const message = 'binary "Salted__" data was read as text: pass its bytes, not a string';
        throw codedError('ERR_FORMAT', message);
      }
      if (!'U2FsdGVkX1'.startsWith(this.#opening)) throw notSalted();
      this.#take(this.#base64.update(block));
    }
  }
}
