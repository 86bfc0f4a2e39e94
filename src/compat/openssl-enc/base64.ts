// The base64 of `openssl enc -a` and crypto-js, in pieces, in either alphabet and with lines of any
// length.

import { base64ToBytes } from '../../api/text/base64.js';
import { type CodedError, codedError } from '../../base/errors.js';

function notBase64(why: string): CodedError {
  return codedError('ERR_FORMAT', `the data is not base64: ${why}`);
}

export class Base64Reader {
  /** The digits of a group that is not complete. */
  #held = '';
  /** The last two characters, with a run of spaces as one. */
  #edge = '';
  #hasEnded = false;

  update(text: string): Uint8Array {
    const squeezed = (this.#edge + text).replace(/ +/g, ' ');
    // Skipping such a space would shift all that follows, and nothing authenticates it.
    if (/\S \S/.test(squeezed)) {
      throw notBase64('a line has a space in it. In a URL or a form, each "+" turns into one');
    }
    this.#edge = squeezed.slice(-2);
    const digits = this.#held + text.replace(/\s+/g, '');
    const end = digits.length - (digits.length % 4);
    this.#held = digits.slice(end);
    return this.#decode(digits.slice(0, end));
  }

  final(): Uint8Array {
    if (this.#held.length === 1 && !this.#hasEnded) {
      throw codedError('ERR_TRUNCATED', 'the base64 ends within a byte: it may be cut off');
    }
    return this.#decode(this.#held);
  }

  #decode(digits: string): Uint8Array {
    if (this.#hasEnded && digits) throw notBase64('more follows its padding');
    this.#hasEnded ||= digits.endsWith('=');
    try {
      return base64ToBytes(digits);
    } catch (error) {
      if ((error as CodedError).code !== 'ERR_INVALID_ARGUMENT') throw error;
      if (digits.includes('%')) throw notBase64('it has a "%". If that is an escape, undo it');
      if (digits.includes('\\')) throw notBase64('it has a "\\". If that is an escape, undo it');
      throw notBase64('it may be damaged or cut off, or have other text behind it');
    }
  }
}
