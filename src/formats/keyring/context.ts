import { checkBytes } from '../../api/check.js';
import { EMPTY, isBytes } from '../../base/bytes.js';
import { bytesOf } from '../text.js';

/** Up to here V8 keeps an array on its own heap, where it is quick to make. */
const SHORT = 64;

/** A context as associated data: bytes as they are, or the UTF-8 of a string. */
export function associatedData(context: unknown): Uint8Array {
  if (context == null) return EMPTY;
  if (isBytes(context)) return checkBytes(context, 'context');
  return shortAscii(context) ?? bytesOf(context, 'context');
}

/** The usual context. The host's encoder takes as long over it as sealing a short message does. */
function shortAscii(text: unknown): Uint8Array | undefined {
  if (typeof text !== 'string' || text.length > SHORT) return undefined;
  const bytes = new Uint8Array(text.length);
  let all = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    bytes[i] = code;
    all |= code;
  }
  return all < 0x80 ? bytes : undefined;
}
