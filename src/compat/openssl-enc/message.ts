// The format: "Salted__", the salt, and the ciphertext under a key and an IV that are derived from
// the password and that salt. Data that was made with a given salt, or with none, may lack the header.

import type { Bytes } from '../../api/types.js';
import { BLOCK_BYTES } from '../../base/block.js';
import { equal, wipedAfter } from '../../base/bytes.js';
import { type CodedError, codedError } from '../../base/errors.js';
import { asciiText } from '../../formats/text.js';
import type { Body, Cipher } from './ciphers.js';
import { MAGIC, notSalted } from './source.js';

export const SALT_BYTES = 8;

export interface Settings {
  readonly cipher: Cipher;
  derive(password: Uint8Array, salt: Uint8Array, length: number): Uint8Array;
  /** The caller's, if the data need not hold it. */
  readonly salt: Uint8Array | undefined;
  readonly saltLength: number;
  /** For errors: the options that could explain a wrong length, and wrong padding. */
  readonly lengthOptions: string;
  readonly keyOptions: string;
}

export function badDecrypt({ keyOptions }: Settings): CodedError {
  const causes = `the password may be wrong, or the data may be damaged or need another ${keyOptions}`;
  return codedError('ERR_PADDING', `bad decrypt: ${causes}`);
}

export class Message {
  readonly #settings: Settings;
  readonly #password: Uint8Array;
  readonly #give: (bytes: Bytes) => void;
  /** The first bytes wait here until there are enough for a header. */
  readonly #start: Uint8Array;
  #startLength = 0;
  #body: Body | undefined;
  #bodyLength = 0;

  /** Takes `password` to own. `give` gets the plaintext. */
  constructor(settings: Settings, password: Uint8Array, give: (bytes: Bytes) => void) {
    this.#settings = settings;
    this.#password = password;
    this.#give = give;
    this.#start = new Uint8Array(MAGIC.length + settings.saltLength);
  }

  update(bytes: Uint8Array): void {
    const early = bytes.subarray(0, this.#start.length - this.#startLength);
    this.#start.set(early, this.#startLength);
    this.#startLength += early.length;
    if (this.#startLength < this.#start.length) return;
    this.#decrypt(this.#body ?? this.#begin(), bytes.subarray(early.length));
  }

  final(): void {
    const { cipher, lengthOptions } = this.#settings;
    const body = this.#body ?? this.#begin();
    const length = this.#bodyLength;
    if (length % cipher.unit !== 0 || (cipher.isPadded && length === 0)) {
      const fact = `the ciphertext has ${length} bytes, and must be blocks of ${BLOCK_BYTES}`;
      const causes = `it may be cut off, or need another ${lengthOptions}`;
      throw codedError('ERR_TRUNCATED', `${fact}: ${causes}`);
    }
    try {
      this.#give(body.final());
    } catch (error) {
      throw (error as CodedError).code === 'ERR_PADDING' ? badDecrypt(this.#settings) : error;
    }
  }

  wipe(): void {
    this.#password.fill(0);
    this.#body?.destroy();
  }

  #begin(): Body {
    const { cipher, derive } = this.#settings;
    const start = this.#start.subarray(0, this.#startLength);
    const hasHeader = asciiText(start.subarray(0, MAGIC.length)) === MAGIC;
    const salt = this.#saltFor(start, hasHeader);
    const body = wipedAfter(derive(this.#password, salt, cipher.keyLength + BLOCK_BYTES), (both) =>
      cipher.begin(both.subarray(0, cipher.keyLength), both.subarray(cipher.keyLength)),
    );
    this.#password.fill(0);
    this.#body = body;
    if (!hasHeader) this.#decrypt(body, start);
    return body;
  }

  /** OpenSSL before 3.0 wrote the header for a given salt too. */
  #saltFor(start: Uint8Array, hasHeader: boolean): Uint8Array {
    const { salt, saltLength } = this.#settings;
    const stored = start.subarray(MAGIC.length);
    if (salt) {
      if (!hasHeader || (saltLength > 0 && equal(salt, stored))) return salt;
      throw codedError('ERR_FORMAT', 'the data holds a salt of its own: leave out "salt"');
    }
    if (stored.length < saltLength) {
      const message = `the "Salted__" data ends within its header, after ${start.length} bytes`;
      throw codedError('ERR_TRUNCATED', message);
    }
    if (!hasHeader) throw notSalted();
    return stored;
  }

  #decrypt(body: Body, ciphertext: Uint8Array): void {
    this.#bodyLength += ciphertext.length;
    this.#give(body.update(ciphertext));
  }
}
