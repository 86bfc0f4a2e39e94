// The format: "Salted__", 8 bytes of salt, and the ciphertext under a key and an IV that are
// derived from the password and that salt.

import { checkBytes } from '../../api/check.js';
import { Lifetime } from '../../api/lifetime.js';
import type { Bytes } from '../../api/types.js';
import { isBytes, joinBytes } from '../../base/bytes.js';
import { type CodedError, codedError, wrongType } from '../../base/errors.js';
import { asciiText, bytesOf } from '../../formats/text.js';
import { type Body, checkSettings, type SaltedOptions, type Settings } from './settings.js';
import { MAGIC, notSalted, Source } from './source.js';

const HEADER_BYTES = 16;

export interface SaltedDecryptor {
  /** Takes bytes or base64, and gives the next bytes of the result. Nothing authenticates them. */
  update(data: string | Uint8Array): Bytes;
  /** Gives the last bytes, and wipes the key. If it throws, discard all that `update` gave. */
  final(): Bytes;
  /** Wipes the password and the key. */
  destroy(): void;
}

export function checkPiece(data: unknown): string | Uint8Array {
  if (typeof data === 'string') return data;
  if (!isBytes(data)) throw wrongType('data', 'string or Uint8Array', data);
  return checkBytes(data, 'data');
}

/** The binary form. */
class Message {
  readonly #settings: Settings;
  readonly #password: Uint8Array;
  readonly #header = new Uint8Array(HEADER_BYTES);
  #length = 0;
  #body: Body | undefined;

  constructor(settings: Settings, password: Uint8Array) {
    this.#settings = settings;
    this.#password = password;
  }

  update(bytes: Uint8Array): Bytes {
    const missing = Math.max(0, HEADER_BYTES - this.#length);
    if (missing > 0) this.#header.set(bytes.subarray(0, missing), this.#length);
    this.#length += bytes.length;
    if (bytes.length < missing) return new Uint8Array(0);
    this.#body ??= this.#begin();
    return this.#body.update(bytes.subarray(missing));
  }

  final(): Bytes {
    const { unit } = this.#settings;
    if (!this.#body || this.#length % unit !== 0 || (unit > 1 && this.#length === HEADER_BYTES)) {
      const message = `the "Salted__" data is cut off after ${this.#length} bytes`;
      throw codedError('ERR_TRUNCATED', this.#body ? `${message}, or has another cipher` : message);
    }
    try {
      return this.#body.final();
    } catch (error) {
      if ((error as CodedError).code !== 'ERR_PADDING') throw error;
      const message =
        'bad decrypt: the password is wrong, the data is damaged, or it was made with other ' +
        'options. Try "pbkdf2", or the digest md5 for crypto-js and OpenSSL before 1.1.0';
      throw codedError('ERR_PADDING', message);
    }
  }

  wipe(): void {
    this.#password.fill(0);
    this.#body?.destroy();
  }

  #begin(): Body {
    if (asciiText(this.#header.subarray(0, MAGIC.length)) !== MAGIC) throw notSalted();
    const body = this.#settings.begin(this.#password, this.#header.subarray(MAGIC.length));
    this.#password.fill(0);
    return body;
  }
}

/** Wipes the parts that it copies. */
function joined(parts: Bytes[]): Bytes {
  const filled = parts.filter((part) => part.length > 0);
  if (filled.length === 1) return filled[0];
  const result = joinBytes(filled);
  for (const part of filled) part.fill(0);
  return result;
}

export function createDecryptor(
  password: unknown,
  options: SaltedOptions | null | undefined,
): SaltedDecryptor {
  const message = new Message(checkSettings(options), bytesOf(password, 'password'));
  const lifetime = new Lifetime('the decryptor', () => message.wipe());
  const parts: Bytes[] = [];
  const source = new Source((bytes) => parts.push(message.update(bytes)));

  /** Gives what `work` adds to `parts`. A failure ends the decryptor. */
  function gather(work: () => void): Bytes {
    try {
      lifetime.use(work);
      return joined(parts.splice(0));
    } catch (error) {
      for (const part of parts.splice(0)) part.fill(0);
      lifetime.end();
      throw error;
    }
  }

  return {
    update(data) {
      const piece = checkPiece(data);
      return gather(() => source.update(piece));
    },
    final: () =>
      gather(() => {
        lifetime.end();
        source.final();
        parts.push(message.final());
      }),
    destroy: () => lifetime.end(),
  };
}
