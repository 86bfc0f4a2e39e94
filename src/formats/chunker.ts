// The part of a machine that cuts its input into chunks. All that it keeps is one partial chunk.

import { EMPTY } from '../base/bytes.js';
import type { Reader, Steps } from './machine.js';
import { type Batch, checkBatch, inputChunkLength, type Payload } from './payload.js';

/** Yields the rest of `input` as batches: one for each piece that completes a chunk, and the last. */
export function* chunks(input: Reader, payload: Payload, isSealing: boolean): Steps {
  const size = inputChunkLength(payload, isSealing);
  // Where the final chunk may be full, a chunk is known not to be final only by a byte after it.
  const lookahead = payload.finalCipher ? 1 : 0;
  const partial = new Uint8Array(size);
  let held = 0;
  let first = 0;

  function hold(bytes: Uint8Array): void {
    partial.set(bytes, held);
    held += bytes.length;
  }

  function batch(body: Uint8Array, isFinal: boolean): Batch {
    const head = partial.subarray(0, held);
    return checkBatch({ kind: 'batch', payload, isSealing, isFinal, first, head, body });
  }

  /** A generator of its own, so that no variable keeps one piece alive until the next arrives. */
  function* cutNextPiece(): Steps<boolean> {
    const piece = yield* input.next();
    if (!piece) return false;
    const count = Math.floor((held + piece.length - lookahead) / size);
    const taken = count > 0 ? count * size - held : 0;
    if (count > 0) {
      const missing = held > 0 ? size - held : 0;
      hold(piece.subarray(0, missing));
      yield batch(piece.subarray(missing, taken), false);
      first += count;
      held = 0;
    }
    hold(piece.subarray(taken));
    return true;
  }

  try {
    while (yield* cutNextPiece());
    yield batch(EMPTY, true);
  } finally {
    partial.fill(0);
  }
}
