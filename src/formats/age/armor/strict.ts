// Reads armor as strict PEM (RFC 7468, figure 3), with what the age specification also allows: CRLF,
// and white space around the block. Its errors say what has probably happened to the text.

import { type CodedError, codedError } from '../../../base/errors.js';
import type { Steps } from '../../machine.js';
import { decode } from '../base64.js';
import { ARMOR_BEGIN, ARMOR_END, notAge } from '../marks.js';
import { type Binary, cutShort, isText, type Texts } from './text.js';

const COLUMNS = 64;
/** The most white space before the block, and the most after it. */
const SPACE_LIMIT = 1024;
const LENIENT = 'The "lenient" option reads armor that mail, chat or an editor has changed';

/** What is wrong with a line, by how it looks. The first that matches is named. */
const LINE_FAULTS: [RegExp, string][] = [
  [/^$/, 'is empty'],
  [/^\s*>/, 'is quoted with ">"'],
  [/[\xa0\u2007\u202f]/, 'has a no-break space'],
  [/[\u200b-\u200f\u2060]/, 'has an invisible character'],
  [/^\s/, 'is indented'],
  [/^\S{64}\s+$/, 'ends in white space, and so is longer than 64 characters'],
  [/\s$/, 'ends in white space'],
  [/^.{65}/s, 'is longer than 64 characters, as if it was wrapped anew'],
];

export class StrictArmor implements Binary {
  readonly #texts: Texts;
  /** What has been read and not yet used. */
  #text = '';
  #lineNumber = 1;
  #place: 'before' | 'inside' | 'after' = 'before';
  /** Only the last line of base64 may be short or padded. */
  #sawShortLine = false;

  constructor(texts: Texts) {
    this.#texts = texts;
  }

  /** It tells of the end only after checking all that follows the armor. */
  *next(): Steps<Uint8Array | undefined> {
    if (this.#place === 'before') yield* this.#begin();
    while (this.#place === 'inside') {
      if (this.#text.startsWith('-')) yield* this.#end();
      else if (this.#text.includes('\n')) return this.#decodeLines();
      else if (this.#text.replace(/\r$/, '').length > COLUMNS) throw this.#badLine(this.#text);
      else if (!(yield* this.#ensure(this.#text.length + 1))) throw cutShort();
    }
    return undefined;
  }

  /** Reads until `length` characters are in view. Gives false if the input ends first. */
  *#ensure(length: number): Steps<boolean> {
    while (this.#text.length < length) {
      const more = yield* this.#texts();
      if (more === undefined) return false;
      this.#text += more;
    }
    return true;
  }

  *#begin(): Steps {
    yield* this.#skipSpace('before');
    if (this.#text.startsWith('-')) yield* this.#ensure(`${ARMOR_BEGIN}\r\n`.length);
    const text = this.#text;
    const line = [`${ARMOR_BEGIN}\n`, `${ARMOR_BEGIN}\r\n`].find((form) => text.startsWith(form));
    if (!line) throw this.#badBeginning();
    this.#text = text.slice(line.length);
    this.#lineNumber++;
    this.#place = 'inside';
  }

  /** It judges by the text at hand, since more may never come. */
  #badBeginning(): CodedError {
    const text = this.#text;
    if (text && `${ARMOR_BEGIN}\r`.startsWith(text)) return cutShort();
    const at = text.indexOf(ARMOR_BEGIN);
    if (at < 0 && text.replaceAll('\xa0', ' ').includes(ARMOR_BEGIN)) {
      return codedError('ERR_FORMAT', `the armor's BEGIN line has a no-break space. ${LENIENT}`);
    }
    if (at === 0) {
      const next = text[ARMOR_BEGIN.length];
      const found = next === '\r' ? 'CR alone' : /\s/.test(next) ? 'white space' : 'more text';
      return this.#malformed(`must end in LF or CRLF straight after the dashes, and has ${found}`);
    }
    if (at < 0) {
      const { message } = notAge();
      return codedError('ERR_FORMAT', isText(text) ? `${message}. ${LENIENT}` : message);
    }
    const before = text.slice(0, at);
    const cause = /^[>\s]+$/.test(before)
      ? `its armor ${faultOf(`${before.slice(0, COLUMNS)}-`)}`
      : `${before.startsWith('```') ? 'a code fence' : 'other text'} comes before its armor`;
    return codedError('ERR_FORMAT', `not an age file as it stands: ${cause}. ${LENIENT}`);
  }

  /** Decodes the whole lines in view, up to any that starts with a dash. */
  #decodeLines(): Uint8Array {
    const end = this.#text.indexOf('\n-') + 1 || this.#text.lastIndexOf('\n') + 1;
    const lines = this.#text.slice(0, end).split(/\r?\n/);
    lines.pop();
    this.#text = this.#text.slice(end);

    // One call decodes them all. Only if that fails is each tried alone, to find the bad one.
    const bytes = decode(lines.join(''), true);
    for (const line of lines) {
      const isBase64 = line.length % 4 === 0 && (bytes || decode(line, true));
      if (line === '' || line.length > COLUMNS || !isBase64) throw this.#badLine(line);
      if (this.#sawShortLine) {
        throw this.#malformed('follows a short line but is not the end, as if it was wrapped anew');
      }
      this.#sawShortLine = line.length < COLUMNS || line.endsWith('=');
      this.#lineNumber++;
    }
    // Good lines, of which only the last is padded, are good base64 together.
    return bytes as Uint8Array;
  }

  *#end(): Steps {
    yield* this.#ensure(ARMOR_END.length);
    if (!this.#text.startsWith(ARMOR_END)) {
      throw ARMOR_END.startsWith(this.#text)
        ? cutShort()
        : this.#malformed(`is not "${ARMOR_END}"`);
    }
    this.#text = this.#text.slice(ARMOR_END.length);
    yield* this.#skipSpace('after');
    if (this.#text !== '') throw this.#malformed('has text after the end of the armor');
    this.#place = 'after';
  }

  *#skipSpace(where: string): Steps {
    for (let count = 0; (yield* this.#ensure(1)) && /^[ \t-\r]/.test(this.#text); count++) {
      if (count === SPACE_LIMIT) {
        const message = `more than ${SPACE_LIMIT} bytes of white space come ${where} the armor`;
        throw codedError('ERR_LIMIT', message);
      }
      if (this.#text.startsWith('\n')) this.#lineNumber++;
      this.#text = this.#text.slice(1);
    }
  }

  #badLine(line: string): CodedError {
    return this.#malformed(faultOf(line));
  }

  #malformed(fault: string): CodedError {
    const message = `line ${this.#lineNumber} of the armored file ${fault}. ${LENIENT}`;
    return codedError('ERR_FORMAT', message);
  }
}

function faultOf(line: string): string {
  const known = LINE_FAULTS.find(([look]) => look.test(line));
  if (known) return known[1];
  const isUneven = line.length % 4 !== 0 && /^[A-Za-z0-9+/]+$/.test(line);
  return `is not canonical base64${isUneven ? ', as if it was cut or wrapped anew' : ''}`;
}
