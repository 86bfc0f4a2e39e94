// The text by which age files are known.

import { asciiText } from '../text.js';

export const VERSION_PREFIX = 'age-encryption.org/';
export const ARMOR_BEGIN = '-----BEGIN AGE ENCRYPTED FILE-----';
export const ARMOR_END = '-----END AGE ENCRYPTED FILE-----';

/** Whether the first few bytes of a file are age's. It only ever chooses an error's words. */
export function looksLikeAge(start: Uint8Array): boolean {
  const text = asciiText(start);
  return text.startsWith(VERSION_PREFIX) || text.includes(ARMOR_BEGIN);
}
