// Reads armor as it comes out of mail, chat, YAML or JSON.
//
// It does not guess at the layout. It drops all that is not a base64 digit, and takes the digits
// from those that every age file starts with, up to the letters of the END line. That cannot let a
// changed file through: the header and every chunk are authenticated, and so is the end.

import { type CodedError, codedError } from '../../../base/errors.js';
import type { Steps } from '../../machine.js';
import { decode } from '../base64.js';
import { notAge } from '../marks.js';
import { type Binary, cutShort, isText, type Texts } from './text.js';

/** "age-encryption.org" in base64. */
const FIRST_DIGITS = 'YWdlLWVuY3J5cHRpb24ub3Jn';
const BEGIN_LETTERS = 'BEGINAGEENCRYPTEDFILE';
/** Ciphertext spells this at one place in 2^114. */
const END_LETTERS = 'ENDAGEENCRYPTEDFILE';
/** The most characters before the block, and the most after it. */
const TEXT_LIMIT = 2 ** 20;

/** Layout that is written with base64's digits, in JSON strings and HTML. */
const SPELT_LAYOUT = /\\[nrt]|<\/?(?:br|p|div|pre|code) ?\/?>|&(?:nbsp|gt);/g;
/** Any character by its number, in those and in quoted-printable mail. Some coders write "+" so. */
const NUMBERED = /\\u([\dA-Fa-f]{4})|&#x([\dA-Fa-f]{1,4});|=([\dA-F]{2})|&#(\d{1,4});/g;
/** What may be the start of either. */
const OPEN_ESCAPE = /[\\<&=][^\\<&=]{0,6}$/;
const NOT_DIGITS = /[^A-Za-z0-9+/]+/g;

function digitsOf(text: string): string {
  return text
    .replace(SPELT_LAYOUT, ' ')
    .replace(NUMBERED, (_, json, html, mail, decimal) =>
      String.fromCharCode(decimal ?? Number.parseInt(json ?? html ?? mail, 16)),
    )
    .replace(NOT_DIGITS, '');
}

export class LenientArmor implements Binary {
  readonly #texts: Texts;
  /** The end of the text so far, if it may be part of an escape. */
  #undecided = '';
  /** The digits that have been read and not yet used. */
  #digits = '';
  #place: 'before' | 'inside' | 'after' = 'before';
  #lacksEnd = false;

  constructor(texts: Texts) {
    this.#texts = texts;
  }

  /** It tells of the end only after checking all that follows the armor. */
  *next(): Steps<Uint8Array | undefined> {
    if (this.#place === 'before') yield* this.#begin();
    if (this.#place === 'after') return undefined;

    const end = this.#digits.indexOf(END_LETTERS);
    if (end >= 0) return yield* this.#end(end);
    // The last digits may turn out to be the first of the END line.
    const groups = Math.floor((this.#digits.length - END_LETTERS.length) / 4);
    if (groups > 0) return this.#take(4 * groups);
    if ((yield* this.#read()) !== undefined) return new Uint8Array(0);
    this.#lacksEnd = true;
    return yield* this.#end(this.#digits.length);
  }

  endFault(): CodedError | undefined {
    return this.#lacksEnd ? cutShort() : undefined;
  }

  /** Adds the digits of the next text, and gives that text, or `undefined` at the end. */
  *#read(): Steps<string | undefined> {
    const more = yield* this.#texts();
    if (more === undefined && this.#undecided === '') return undefined;
    const text = this.#undecided + (more ?? '');
    this.#undecided = (more !== undefined && OPEN_ESCAPE.exec(text.slice(-7))?.[0]) || '';
    const decided = text.slice(0, text.length - this.#undecided.length);
    this.#digits += digitsOf(decided);
    return more ?? '';
  }

  #take(length: number): Uint8Array {
    const bytes = decode(this.#digits.slice(0, length), false);
    this.#digits = this.#digits.slice(length);
    if (bytes) return bytes;
    const message = 'the armor is damaged: characters of its base64 were lost, changed or added';
    throw this.endFault() ?? codedError('ERR_FORMAT', message);
  }

  *#begin(): Steps {
    let sawBegin = false;
    for (let count = 0; !this.#digits.includes(FIRST_DIGITS); ) {
      sawBegin ||= this.#digits.includes(BEGIN_LETTERS);
      if (count > TEXT_LIMIT) {
        const message = `not an age file: no armor starts in its first ${TEXT_LIMIT} characters`;
        throw codedError('ERR_FORMAT', message);
      }
      this.#digits = this.#digits.slice(-2 * FIRST_DIGITS.length);
      const text = yield* this.#read();
      if (text === undefined) throw sawBegin ? this.#lacksHeader() : notAge();
      if (!isText(text) && !this.#digits.includes(FIRST_DIGITS)) throw notAge();
      count += text.length;
    }
    this.#digits = this.#digits.slice(this.#digits.indexOf(FIRST_DIGITS));
    this.#place = 'inside';
  }

  #lacksHeader(): CodedError {
    const [, after] = this.#digits.split(BEGIN_LETTERS);
    if (after !== undefined && FIRST_DIGITS.startsWith(after)) return cutShort();
    return codedError('ERR_FORMAT', 'the armor is damaged: its first line is missing or changed');
  }

  /** The last bytes. Opening only the first of two files would lose the other in silence. */
  *#end(length: number): Steps<Uint8Array> {
    const bytes = this.#take(length);
    for (let count = 0; !this.#digits.includes(FIRST_DIGITS); ) {
      if (count > TEXT_LIMIT) {
        throw codedError('ERR_LIMIT', `more than ${TEXT_LIMIT} characters come after the armor`);
      }
      this.#digits = this.#digits.slice(-FIRST_DIGITS.length);
      const text = yield* this.#read();
      if (text === undefined) {
        this.#place = 'after';
        return bytes;
      }
      count += text.length;
    }
    throw codedError('ERR_FORMAT', 'the input has more than one armored file: open each by itself');
  }
}
