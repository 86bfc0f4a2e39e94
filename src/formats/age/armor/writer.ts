// Writes ASCII armor: strict PEM (RFC 7468, figure 3).

import { toBase64 } from '@exodus/bytes/base64.js';
import { concatBytes } from '../../../api/noble/arrays.js';
import { utf8ToBytes } from '../../../api/noble/encoding.js';
import { EMPTY } from '../../../base/bytes.js';
import type { Encoder } from '../../machine.js';
import { ARMOR_BEGIN, ARMOR_END } from '../marks.js';

/** What a line of 64 characters stands for. */
const LINE_BYTES = 48;

export function armorWriter(): Encoder {
  let begin = `${ARMOR_BEGIN}\n`;
  let held = EMPTY;
  const lines = (bytes: Uint8Array): string => toBase64(bytes).replace(/.{1,64}/g, '$&\n');
  return {
    update(next) {
      const bytes = concatBytes(held, next);
      const length = bytes.length - (bytes.length % LINE_BYTES);
      const text = begin + lines(bytes.subarray(0, length));
      begin = '';
      held = bytes.slice(length);
      return utf8ToBytes(text);
    },
    final: () => utf8ToBytes(`${lines(held)}${ARMOR_END}\n`),
  };
}
