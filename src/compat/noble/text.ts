// Apart from the other helpers, since it brings in the UTF-8 encoder.

import { checkNoSurplusButIndex } from '../../api/check.js';
import type { Bytes } from '../../api/types.js';
import { utf8ToBytes } from '../../api/utf8.js';
import { isBytes } from '../../base/bytes.js';
import { wrongType } from '../../base/errors.js';

export type Input = Uint8Array | string;

/** A copy of bytes, or the UTF-8 of a string. */
export function toBytes(data: Input, ...surplus: []): Bytes {
  checkNoSurplusButIndex(surplus, 'toBytes(data)');
  if (isBytes(data)) return new Uint8Array(data);
  if (typeof data === 'string') return utf8ToBytes(data);
  throw wrongType('data', 'Uint8Array or string', data);
}
