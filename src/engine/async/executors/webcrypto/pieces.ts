// A long operation as a series of short calls of WebCrypto's. One call for all of it would hold the
// page for as long as it took, could not be stopped, and would need two more copies of the data.

import { wipedAfter } from '../../../../base/bytes.js';
import { ENCRYPT, KEY } from '../../../abi.js';
import { dataLength, type Operation } from '../../../operation.js';
import { planFor } from '../../../sync/slices.js';
import type { Watch } from '../../capture.js';
import { Gate } from '../../gate.js';
import { performInPieces } from '../../staging.js';
import { inTurns, outOfTurn } from '../../turns.js';
import { performing } from '../this-thread/operation.js';
import type { OperationExecutor } from '../types.js';
import {
  attempt,
  consume,
  hasWebCrypto,
  importKey,
  LEAST_CALL_BYTES,
  LEAST_MESSAGE_BYTES,
} from './subtle.js';

/** Browsers reuse buffers of this size. Larger ones they get from the system, page by page. */
export const PIECE_BYTES: number = 2 ** 18;

/** One operation in WebCrypto's terms. Its result starts with the output, and then any new tag. */
export interface Call {
  readonly name: 'AES-CBC' | 'AES-CTR' | 'AES-GCM';
  /** Short work that `make` needs done first. */
  prepare?(key: CryptoKey): Promise<void>;
  make(key: CryptoKey): Promise<ArrayBuffer>;
}

/** A plan that may also yield a list of operations, which can be under way together. */
export type Pieces = Generator<Operation | Operation[], boolean, boolean>;

/** How to do a kernel's operation, which has a raw key and its tag detached: if at all. */
export type Translate = (op: Operation) => Call | Pieces | undefined;

/** Gives `use` these bytes in memory that WebCrypto takes: neither shared nor resizable. */
export function withPlain<Result>(bytes: Uint8Array, use: (plain: BufferSource) => Result): Result {
  const { buffer } = bytes;
  if (buffer instanceof ArrayBuffer && !buffer.resizable) return use(bytes as BufferSource);
  return wipedAfter(new Uint8Array(bytes), (copy) => use(copy as BufferSource));
}

let joinery: Uint8Array | undefined;

/** A piece of ciphertext and a block after it, as one array that lasts until the next call. */
export function joined(ciphertext: Uint8Array, block: Uint8Array): BufferSource {
  joinery ??= new Uint8Array(PIECE_BYTES + 16);
  joinery.set(ciphertext);
  joinery.set(block, ciphertext.length);
  return joinery.subarray(0, ciphertext.length + 16) as BufferSource;
}

async function keyFor(op: Operation, call: Call): Promise<CryptoKey> {
  const key = await importKey(op.key, call.name, 'encrypt', 'decrypt');
  await call.prepare?.(key);
  return key;
}

/** Tells whether WebCrypto has done `op`. If not, nothing has been written. */
async function performCall(op: Operation, call: Call, watch: Watch): Promise<boolean> {
  const key = await keyFor(op, call).catch(() => undefined);
  const result = key && (await attempt(() => call.make(key), watch.check));
  if (!result) return false;
  consume(result, () => {
    watch.check();
    const { length } = op.input;
    op.output.set(result.subarray(0, length));
    if (op.steps & ENCRYPT) op.tag?.set(result.subarray(length));
  });
  return true;
}

async function performPiece(op: Operation, watch: Watch, translate: Translate): Promise<boolean> {
  const way = op.algorithm.plan
    ? planFor(op, PIECE_BYTES)
    : hasKeyAnd(LEAST_CALL_BYTES, op) && translate(op);
  if (way && 'next' in way) return followPlan(way, watch, translate);
  if (way && (await performCall(op, way, watch))) return true;
  return inTurns(performing(op), watch.check);
}

async function followPlan(plan: Pieces, watch: Watch, translate: Translate): Promise<boolean> {
  try {
    for (let isAuthentic = true; ; ) {
      watch.check();
      const next = outOfTurn(() => plan.next(isAuthentic));
      if (next.done) return next.value;
      const underWay = [next.value].flat().map((op) => performPiece(op, watch, translate));
      // None may write to the output once the call has failed.
      await Promise.allSettled(underWay);
      isAuthentic = (await Promise.all(underWay)).every(Boolean);
    }
  } finally {
    plan.return(false);
  }
}

function hasKeyAnd(leastBytes: number, op: Operation): boolean {
  return (op.steps & KEY) !== 0 && dataLength(op) + op.aad.length >= leastBytes;
}

/** Firefox works on other threads, so a second call can use the time that the first one waits. */
const gate = /* @__PURE__ */ new Gate(() => 2, true);

/** Takes the long operations of AES, and leaves to our kernels the parts that `translate` does. */
export function inPieces(translate: Translate): OperationExecutor {
  const run = (op: Operation, watch: Watch) => performPiece(op, watch, translate);
  return {
    accepts: (op) => hasKeyAnd(LEAST_MESSAGE_BYTES, op) && hasWebCrypto(),
    run: (op, signal) => performInPieces(op, signal, { gate, isLent: () => false, run }),
  };
}
