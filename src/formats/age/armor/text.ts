// What the strict and the lenient reader of armor share.

import { TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { type CodedError, codedError } from '../../../base/errors.js';
import type { Pieces, Reader, Steps } from '../../machine.js';
import { ARMOR_END } from '../marks.js';

/** The most bytes that become one string and one step, however long a piece is. */
const BLOCK_BYTES = 2 ** 16;

/** Gives the next text, which may be empty, or `undefined` at the end. */
export type Texts = () => Steps<string | undefined>;

/** The binary form of a file. */
export interface Binary {
  readonly next: Pieces;
  /** Once the bytes have ended: the error, if they turn out to be cut short. */
  endFault?(): CodedError | undefined;
}

/** The input as text, without its byte-order mark. */
export function textsOf(input: Reader, encoding: string): Texts {
  const decoder = new TextDecoder(encoding);
  return function* () {
    const piece = yield* input.next();
    if (!piece) return decoder.decode() || undefined;
    input.unread(piece.subarray(BLOCK_BYTES));
    yield { kind: 'pause' };
    return decoder.decode(piece.subarray(0, BLOCK_BYTES), { stream: true });
  };
}

export function cutShort(): CodedError {
  return codedError('ERR_TRUNCATED', `the armor is truncated: "${ARMOR_END}" is missing`);
}

/** Whether `text` has no control characters but those of layout, terminal colours and UTF-16. */
export function isText(text: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
  return !/[\x01-\x06\x0e-\x19]/.test(text);
}
