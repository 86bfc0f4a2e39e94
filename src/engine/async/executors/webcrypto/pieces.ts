// A long operation as a series of short calls of WebCrypto's. One call for all of it would hold the
// page for as long as it took, could not be stopped, and would need two more copies of the data.

import { type Signal, throwIfAborted } from '../../../../base/signal.js';
import { ENCRYPT, KEY } from '../../../abi.js';
import type { Operation } from '../../../operation.js';
import { planFor } from '../../../slices.js';
import { outOfTurn } from '../../event-loop.js';
import { placeOperation } from '../../request.js';
import type { Executor } from '../../snapshot.js';
import { performInTurns } from '../this-thread.js';
import { attempt, consume, importKey } from './subtle.js';

/** Browsers reuse buffers of this size. Larger ones they get from the system, page by page. */
export const PIECE_BYTES: number = 2 ** 18;

/** One operation in WebCrypto's terms. Its result starts with the output, and then any new tag. */
export interface Call {
  readonly name: 'AES-CBC' | 'AES-CTR' | 'AES-GCM';
  make(key: CryptoKey): Promise<ArrayBuffer>;
}

/** A plan that may also yield a list of operations, which can be under way together. */
export type Pieces = Generator<Operation | Operation[], boolean, boolean>;

/** How to do a kernel's operation, which has a raw key and its tag detached: if at all. */
export type Translate = (op: Operation) => Call | Pieces | undefined;

let joinery: Uint8Array | undefined;

/** A piece of ciphertext and a block after it, as one array that lasts until the next call. */
export function joined(ciphertext: Uint8Array, block: Uint8Array): BufferSource {
  joinery ??= new Uint8Array(PIECE_BYTES + 16);
  joinery.set(ciphertext);
  joinery.set(block, ciphertext.length);
  return joinery.subarray(0, ciphertext.length + 16) as BufferSource;
}

/** Tells whether WebCrypto has done `op`. If not, nothing has been written. */
async function performCall(op: Operation, call: Call, signal: Signal): Promise<boolean> {
  const key = await importKey(op.key, call.name, 'encrypt', 'decrypt');
  const check = (): void => throwIfAborted(signal);
  const result = key && (await attempt(() => call.make(key), check));
  if (!result) return false;
  consume(result, () => {
    const { length } = op.input;
    op.output.set(result.subarray(0, length));
    if (op.steps & ENCRYPT) op.tag?.set(result.subarray(length));
  });
  return true;
}

async function performPiece(op: Operation, signal: Signal, translate: Translate): Promise<boolean> {
  const way = op.algorithm.plan
    ? planFor(op, PIECE_BYTES)
    : placeOperation(op, true, (op.steps & KEY) !== 0) === 'webcrypto' && translate(op);
  if (way && 'next' in way) return followPlan(way, signal, translate);
  if (way && (await performCall(op, way, signal))) return true;
  return performInTurns(op, signal);
}

async function followPlan(plan: Pieces, signal: Signal, translate: Translate): Promise<boolean> {
  try {
    for (let isAuthentic = true; ; ) {
      throwIfAborted(signal);
      const next = outOfTurn(() => plan.next(isAuthentic));
      if (next.done) return next.value;
      const underWay = [next.value].flat().map((op) => performPiece(op, signal, translate));
      // None may write to the output once the call has failed.
      await Promise.allSettled(underWay);
      isAuthentic = (await Promise.all(underWay)).every(Boolean);
    }
  } finally {
    plan.return(false);
  }
}

/** Gives WebCrypto the pieces that `translate` can do, and our kernels the others. */
export function inPieces(translate: Translate): Executor {
  return { run: ({ op, signal }) => performPiece(op, signal, translate) };
}
