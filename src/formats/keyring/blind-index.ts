// A blind index: a keyed hash that a database can compare in place of the value.
//
//   index = base64url(HMAC-SHA-256(key, the context's length, 8 bytes big-endian | context | value))

import { bytesToBase64url } from '../../api/text/base64.js';
import { wipedAfter } from '../../base/bytes.js';
import { hmac, sha256 } from '../../hash.js';
import { bytesOf } from '../text.js';
import { requiredLabel } from './text.js';
import { withUint64 } from './uint64.js';

/** The index of `value` under each of `keys`. */
export function indexesOf(keys: readonly Uint8Array[], value: unknown, context: unknown): string[] {
  const label = requiredLabel(context, 'context');
  const message = wipedAfter(bytesOf(value, 'value'), (bytes) =>
    withUint64(label.length, label, bytes),
  );
  return wipedAfter(message, () => keys.map((key) => bytesToBase64url(hmac(sha256, key, message))));
}
