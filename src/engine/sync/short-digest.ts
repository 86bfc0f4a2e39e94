// The hash or HMAC of a whole short message. This is `cross` without an `Operation`, which takes a
// tenth of a 64-byte call. As there, every length is read before the frame is touched.

import { copyInto } from '../../base/bytes.js';
import type { Header } from '../../base/header.js';
import { KEY_AT, WINDOW_AT } from '../abi.js';
import { backendFor } from '../backends/select.js';
import { DIGEST, HASH, type HashFunction, HMAC, KEY_ROOM, WHOLE } from '../kernels/hash.js';
import { clearWindow, view } from './frame.js';

/** Returns false, with nothing done, if the key or the data is too long for the frame. */
export function digestIfShort(
  hash: HashFunction,
  key: Uint8Array | undefined,
  data: Uint8Array,
  output: Uint8Array,
): boolean {
  const backend = backendFor(HASH);
  const keyLength = key ? key.length : 0;
  const dataLength = data.length;
  if (keyLength > KEY_ROOM || dataLength > backend.copyLimit) return false;

  const { frame } = backend;
  const kernel = key ? HMAC : DIGEST;
  const tagLength = hash.outputLen;
  const header: Header = {
    definition: kernel.definition,
    steps: WHOLE,
    keyLength,
    nonceLength: 0,
    option: hash.id,
    counterLow: 0,
    counterHigh: 0,
    dataLength,
    tagLength,
    aadLength: 0,
    tagFirst: true,
  };
  try {
    if (key) copyInto(frame, key, KEY_AT);
    copyInto(frame, data, WINDOW_AT + tagLength);
    backend.run(header, kernel.portable);
    copyInto(output, view(backend, WINDOW_AT, tagLength));
    clearWindow(frame, tagLength + dataLength);
    return true;
  } catch (error) {
    frame.fill(0);
    throw error;
  }
}
