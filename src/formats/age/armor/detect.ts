// Tells a binary age file from armor, and both from what is neither, by their first bytes.

import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codedError } from '../../../base/errors.js';
import type { Reader, Steps } from '../../machine.js';
import { asciiText } from '../../text.js';
import { POWERSHELL_ADVICE, saltedFault, VERSION_PREFIX } from '../marks.js';
import { LenientArmor } from './lenient.js';
import { StrictArmor } from './strict.js';
import { type Binary, textsOf } from './text.js';

/** Enough of a file to show "age-encryption" in UTF-16, after a byte-order mark. */
const START_BYTES = 30;

export function* withoutArmor(input: Reader, isLenient: boolean): Steps<Binary> {
  const start = yield* input.peek(VERSION_PREFIX.length);
  if (VERSION_PREFIX.startsWith(asciiText(start))) return { next: () => input.next() };

  const encoding = getBOMEncoding(start);
  const text = legacyHookDecode(encoding ? yield* input.peek(START_BYTES) : start);
  if (encoding && text.startsWith('age-encryption')) {
    const message =
      'the input is a binary age file that was damaged by being saved as text, which is what ' +
      `PowerShell's ">" does. ${POWERSHELL_ADVICE}`;
    throw codedError('ERR_FORMAT', message);
  }
  const salted = saltedFault(text);
  if (salted) throw salted;

  const texts = textsOf(input, encoding ?? 'utf-8');
  if (isLenient) return new LenientArmor(texts);
  // Without a mark, UTF-16 shows as a zero byte beside each dash.
  if (encoding?.startsWith('utf-16') || /^\0?-\0-/.test(text)) {
    const message =
      'the input is UTF-16 text: save an armored file as UTF-8, or use the "lenient" option';
    throw codedError('ERR_FORMAT', message);
  }
  return new StrictArmor(texts);
}
