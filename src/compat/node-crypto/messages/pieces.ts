// The ciphers that do not authenticate, piece by piece.

import { beginBlockMode, beginStreamMode } from '../../../api/incremental/begin.js';
import { Bytewise } from '../../../api/incremental/bytewise.js';
import { KeptKernel } from '../../../api/incremental/kept.js';
import type { ModeParts } from '../../../api/incremental/parts.js';
import { BLOCK_BYTES } from '../../../base/block.js';
import { wipe } from '../../../base/bytes.js';
import { KEEP, XOR } from '../../../engine/abi.js';
import { perform } from '../../../engine/perform.js';
import { startChaCha20 } from '../../shared/openssl.js';
import { hasCode, providerError } from '../errors.js';
import { allocate } from '../results.js';
import type { Beginning, Message } from './types.js';

function bytewiseMessage(pieces: Bytewise, { key }: Beginning): Message {
  wipe(key);
  return {
    update(data) {
      const output = allocate(data.length);
      pieces.update(data, output);
      return output;
    },
    finish: () => undefined,
    wipe: () => pieces.wipe(),
  };
}

/** CTR, CFB, CFB8 and OFB. */
export function streamModeMessage(parts: ModeParts, beginning: Beginning): Message {
  return bytewiseMessage(beginStreamMode(parts, beginning), beginning);
}

export function chacha20Message(beginning: Beginning): Message {
  const start = startChaCha20(beginning.key, beginning.nonce, KEEP);
  return bytewiseMessage(new Bytewise(new KeptKernel(perform, start, XOR), 64), beginning);
}

/** ECB and CBC. */
export function blockModeMessage(parts: ModeParts, beginning: Beginning): Message {
  const pieces = beginBlockMode(parts, beginning, true);
  wipe(beginning.key);
  let heldLength = 0;

  /** Whether `finish` can work on what is held: any part of a block, a block, or nothing. */
  function canFinish(): boolean {
    if (!pieces.isPadded) return heldLength % BLOCK_BYTES === 0;
    return beginning.isEncrypting || heldLength === BLOCK_BYTES;
  }

  return {
    update(data) {
      const { length } = data;
      const output = allocate(pieces.outputLength(length));
      pieces.update(data, output);
      heldLength += length - output.length;
      return output;
    },
    finish() {
      if (!canFinish()) throw providerError('WRONG_FINAL_BLOCK_LENGTH');
      try {
        return pieces.finish();
      } catch (error) {
        throw hasCode(error, 'ERR_PADDING') ? providerError('BAD_DECRYPT') : error;
      }
    },
    wipe: () => pieces.wipe(),
    setPadding(isPadded) {
      pieces.isPadded = isPadded;
    },
  };
}
