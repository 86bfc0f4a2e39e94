// Passphrases that look like what a keyboard gives, and are other bytes.

import { utf8toStringLoose } from '@exodus/bytes/utf8.js';

const SPACE = 0x20;

const LINE_END = /[\n\r\x85\u2028\u2029]/;
const NO_BREAK_SPACES = /[\xa0\u2007\u202f]/g;
/** Zero-width spaces, soft hyphens, byte-order marks, and marks of the direction of writing. */
const INVISIBLES = /[\xad\u180e\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
/** Joiners are typed in emoji, and in Arabic and the scripts after it, which start at U+0600. */
const STRAY_JOINERS = /(^|[^\u0600-\uffff])[\u200c-\u200d]+/g;

export interface Misspelling {
  /** Worded to follow "has". */
  readonly cause: string;
  /** What someone who sees the passphrase would type. */
  readonly clean: string;
}

/** Whether all is printable ASCII with no space at an end, in time that the length alone decides. */
function isPlain(bytes: Uint8Array): boolean {
  // A difference is negative, and so sets the sign bit, where a byte is out of its range.
  let signs = (bytes[0] - SPACE - 1) | (bytes[bytes.length - 1] - SPACE - 1);
  for (const byte of bytes) signs |= (byte - SPACE) | (0x7e - byte);
  return signs >= 0;
}

/** Any other passphrase is made into a string, which cannot be wiped or searched in constant time. */
export function misspelling(passphrase: Uint8Array): Misspelling | undefined {
  if (isPlain(passphrase)) return undefined;
  const text = utf8toStringLoose(passphrase);
  const visible = text.replace(INVISIBLES, '').replace(STRAY_JOINERS, '$1');
  const spaced = visible.replace(NO_BREAK_SPACES, ' ');
  const composed = spaced.normalize('NFC');
  const causes = [
    LINE_END.test(text) ? 'a line end' : spaced !== spaced.trim() && 'white space at an end',
    visible !== text && 'zero-width characters',
    spaced !== visible && 'no-break spaces',
    // Not any change: NFC also splits or reorders marks that Indic and Arabic keyboards type.
    composed.length < spaced.length && 'decomposed accents (Unicode NFD)',
    text.includes('\ufffd') && 'U+FFFD, which stands for bytes that were not UTF-8',
  ].filter(Boolean);
  return causes.length > 0 ? { cause: causes.join(' and '), clean: composed.trim() } : undefined;
}
