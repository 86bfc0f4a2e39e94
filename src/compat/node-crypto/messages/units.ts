// XTS and key wrap, whose data is one unit. It comes in one `update`.

import { xts } from '../../../aes.js';
import { run } from '../../../api/aes/cipher.js';
import { prepareKw, prepareKwp } from '../../../api/aes/key-wrap.js';
import { wipe } from '../../../base/bytes.js';
import { hasEqualHalves } from '../../../modes/xts.js';
import { dataRefused, hasCode, providerError } from '../errors.js';
import { allocate, moveToResult } from '../results.js';
import type { Beginning, Message } from './types.js';

function unitMessage({ key }: Beginning, convert: (data: Uint8Array) => Uint8Array): Message {
  let isDone = false;
  return {
    update(data) {
      if (isDone) throw dataRefused();
      try {
        const result = convert(data);
        isDone = true;
        return result;
      } catch (error) {
        const isRefusal = hasCode(error, 'ERR_INVALID_ARGUMENT', 'ERR_LIMIT', 'ERR_AUTHENTICATION');
        throw isRefusal ? dataRefused() : error;
      }
    },
    finish(): undefined {
      if (!isDone) throw new Error('Unsupported state');
    },
    wipe: () => wipe(key),
  };
}

export function xtsMessage(beginning: Beginning): Message {
  const { isEncrypting, key, nonce } = beginning;
  if (isEncrypting && hasEqualHalves(key)) throw providerError('XTS_DUPLICATED_KEYS');
  return unitMessage(beginning, (data) => {
    const output = allocate(data.length);
    xts(key, nonce)[isEncrypting ? 'encrypt' : 'decrypt'](data, output);
    return output;
  });
}

function wrappingMessage(prepare: typeof prepareKw, beginning: Beginning): Message {
  return unitMessage(beginning, (data) => {
    if (data.length === 0) return allocate(0);
    return moveToResult(run(prepare({ ...beginning, data, output: undefined })));
  });
}

/** The nonce is the initial value of RFC 3394. */
export const wrapMessage = (beginning: Beginning): Message => wrappingMessage(prepareKw, beginning);

/** The nonce is the first half of the initial value of RFC 5649. */
export const wrapPadMessage = (beginning: Beginning): Message =>
  wrappingMessage(prepareKwp, beginning);
