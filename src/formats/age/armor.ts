// ASCII armor: strict PEM (RFC 7468, figure 3). Reading also allows what the age specification
// does, CRLF and white space around the block, and the byte-order mark that Windows editors add.

import { type CodedError, codedError } from '../../base/errors.js';
import { fromPieces, Lookahead, type Sink, type Source } from '../io.js';
import { ascii, asciiText, CR, LF } from '../text.js';
import { decode, encode } from './base64.js';
import { ARMOR_BEGIN, ARMOR_END } from './marks.js';

const COLUMNS = 64;
const LINE_BYTES = 48;
/** A full line with CRLF. */
const LONGEST_LINE = COLUMNS + 2;
/** How many lines are converted at a time. */
const BLOCK_LINES = 4096;
/** The most white space before the block, and the most after it. */
const SPACE_LIMIT = 1024;

const BYTE_ORDER_MARK = '\xef\xbb\xbf';
const DASH = 0x2d;

const isSpace = (byte: number): boolean => byte === 0x20 || (byte >= 0x09 && byte <= CR);

/** Runs `produce` with a sink that armors what it is given. */
export async function withArmor(sink: Sink, produce: (sink: Sink) => Promise<void>): Promise<void> {
  const block = new Uint8Array(BLOCK_LINES * LINE_BYTES);
  const text = new Uint8Array(BLOCK_LINES * (COLUMNS + 1));
  let held = 0;
  let hasBegun = false;

  async function writeLines(length: number): Promise<void> {
    if (length === 0) return;
    if (!hasBegun) await sink(ascii(`${ARMOR_BEGIN}\n`));
    hasBegun = true;
    let end = 0;
    for (let at = 0; at < length; at += LINE_BYTES) {
      end = encode(block, at, Math.min(at + LINE_BYTES, length), text, end);
      text[end++] = LF;
    }
    block.copyWithin(0, length, held);
    held -= length;
    await sink(text.subarray(0, end));
  }

  await produce(async (bytes) => {
    for (let at = 0; at < bytes.length; ) {
      const part = bytes.subarray(at, at + block.length - held);
      block.set(part, held);
      held += part.length;
      at += part.length;
      await writeLines(held - (held % LINE_BYTES));
    }
  });
  await writeLines(held);
  await sink(ascii(`${ARMOR_END}\n`));
}

/** The binary form of a file, whether or not it is armored. */
export async function withoutArmor(source: Source): Promise<Source> {
  const input = new Lookahead(source, BLOCK_LINES * LONGEST_LINE);
  await input.ensure(BYTE_ORDER_MARK.length);
  const start = asciiText(input.bytes.subarray(0, BYTE_ORDER_MARK.length));
  if (/^(\xff\xfe|\xfe\xff|-\0-|\0-\0)/.test(start)) {
    const message = 'the input is UTF-16 text: save an armored file as ASCII or UTF-8';
    throw codedError('ERR_FORMAT', message);
  }
  if (start === BYTE_ORDER_MARK) input.skip(start.length);
  else if (input.bytes[0] !== DASH && !isSpace(input.bytes[0])) return input.read;

  const reader = new ArmorReader(input);
  await reader.begin();
  return fromPieces(() => reader.next());
}

function cutShort(): CodedError {
  return codedError('ERR_TRUNCATED', `the armor is truncated: "${ARMOR_END}" is missing`);
}

class ArmorReader {
  readonly #input: Lookahead;
  /** Room for all the text that the lookahead can hold. */
  readonly #block = new Uint8Array((BLOCK_LINES * LONGEST_LINE * 3) / 4);
  #lineNumber = 1;
  /** Only the last line of base64 may be short or padded. */
  #sawShortLine = false;

  constructor(input: Lookahead) {
    this.#input = input;
  }

  async begin(): Promise<void> {
    await this.#skipSpace('before');
    await this.#input.ensure(LONGEST_LINE);
    const text = asciiText(this.#input.bytes.subarray(0, LONGEST_LINE));
    const line = [`${ARMOR_BEGIN}\n`, `${ARMOR_BEGIN}\r\n`].find((form) => text.startsWith(form));
    if (!line) {
      if (text && `${ARMOR_BEGIN}\r`.startsWith(text)) throw cutShort();
      if (!text.startsWith(ARMOR_BEGIN)) {
        throw codedError('ERR_FORMAT', `not an age file: it does not start with "${ARMOR_BEGIN}"`);
      }
      throw this.#malformed('must end in LF or CRLF straight after the dashes');
    }
    this.#input.skip(line.length);
    this.#lineNumber++;
  }

  /** The next decoded bytes. It tells of the end only after checking all that follows them. */
  async next(): Promise<Uint8Array | undefined> {
    const input = this.#input;
    const isLineInView = await input.ensure(LONGEST_LINE);
    if (input.bytes[0] === DASH) return this.#end();

    const text = input.bytes;
    let at = 0;
    let length = 0;
    while (text[at] !== DASH) {
      const feed = text.indexOf(LF, at);
      const stop = feed < 0 ? text.length : feed;
      const end = text[stop - 1] === CR && stop > at ? stop - 1 : stop;
      if (end - at > COLUMNS) throw this.#malformed(`is longer than ${COLUMNS} characters`);
      if (feed < 0) break;
      if (end === at) throw this.#malformed('is empty');
      if (this.#sawShortLine) throw this.#malformed('follows a short line, but is not the end');
      const decoded = decode(text, at, end, this.#block, length);
      if (decoded < 0) throw this.#malformed('is not canonical base64');
      this.#sawShortLine = decoded - length < LINE_BYTES;
      this.#lineNumber++;
      length = decoded;
      at = feed + 1;
    }
    if (at === 0 && !isLineInView) throw cutShort();
    input.skip(at);
    return this.#block.subarray(0, length);
  }

  async #end(): Promise<undefined> {
    const text = asciiText(this.#input.bytes.subarray(0, ARMOR_END.length));
    if (text !== ARMOR_END) {
      throw ARMOR_END.startsWith(text) ? cutShort() : this.#malformed(`is not "${ARMOR_END}"`);
    }
    this.#input.skip(text.length);
    await this.#skipSpace('after');
    if (this.#input.bytes.length > 0) throw this.#malformed('has text after the end of the armor');
  }

  async #skipSpace(where: string): Promise<void> {
    const input = this.#input;
    for (let count = 0; (await input.ensure(1)) && isSpace(input.bytes[0]); count++) {
      if (count === SPACE_LIMIT) {
        const message = `more than ${SPACE_LIMIT} bytes of white space come ${where} the armor`;
        throw codedError('ERR_LIMIT', message);
      }
      if (input.bytes[0] === LF) this.#lineNumber++;
      input.skip(1);
    }
  }

  #malformed(fault: string): CodedError {
    return codedError('ERR_FORMAT', `line ${this.#lineNumber} of the armored file ${fault}`);
  }
}
