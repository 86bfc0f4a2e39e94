// Writes ASCII armor: strict PEM (RFC 7468, figure 3).

import { bytesToBase64 } from '../../../api/text/base64.js';
import { utf8ToBytes } from '../../../api/utf8.js';
import { EMPTY, joinBytes } from '../../../base/bytes.js';
import type { Encoder } from '../../machine.js';
import { ascii, LF } from '../../text.js';
import { ARMOR_BEGIN, ARMOR_END } from '../marks.js';

const COLUMNS = 64;
/** What a whole line stands for. */
const LINE_BYTES = 48;

export function armorWriter(): Encoder {
  let begin = ascii(`${ARMOR_BEGIN}\n`);
  let held = EMPTY;
  return {
    update(next) {
      const bytes = joinBytes([held, next]);
      const length = bytes.length - (bytes.length % LINE_BYTES);
      const text = lines(begin, bytes.subarray(0, length));
      begin = EMPTY;
      held = bytes.slice(length);
      return text;
    },
    final: () => joinBytes([lines(begin, held), ascii(`${ARMOR_END}\n`)]),
  };
}

/** `start`, and then the base64 of `bytes` in lines. Breaking the string takes twice as long. */
function lines(start: Uint8Array, bytes: Uint8Array): Uint8Array {
  const digits = utf8ToBytes(bytesToBase64(bytes));
  const text = new Uint8Array(start.length + digits.length + Math.ceil(digits.length / COLUMNS));
  text.set(start);
  // The digits start at the end, and each line moves forward to its place.
  let from = text.length - digits.length;
  text.set(digits, from);
  for (let to = start.length; to < text.length; from += COLUMNS) {
    text.copyWithin(to, from, from + COLUMNS);
    to = Math.min(to + COLUMNS, text.length - 1);
    text[to++] = LF;
  }
  return text;
}
