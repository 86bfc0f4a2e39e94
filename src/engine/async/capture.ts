// What an asynchronous call takes from its caller before it returns, and what it keeps watch on.

import { copyInto, EMPTY, isIntact } from '../../base/bytes.js';
import { bufferDetached } from '../../base/errors.js';
import { type Signal, throwIfAborted } from '../../base/signal.js';
import { FINISH } from '../abi.js';
import { dataLength, detached, type Operation } from '../operation.js';
import { isolatesRequests } from './host.js';
import { isShared } from './shared.js';

/** Data up to this length is copied at the call. */
export const CAPTURE_BYTES: number = 2 ** 20;
/** Once so much waits in copies, a call that would add to them does its work at once instead. */
const CAPTURED_LIMIT = 2 ** 26;

let capturedBytes = 0;

/** Such a buffer can be shrunk and grown back between two slices, and only zeros would show it. */
export function isResizable({ buffer }: Uint8Array): boolean {
  return (buffer as { resizable?: boolean }).resizable === true;
}

/** Whether the data of `op` must be read before the call returns. */
export function needsCapture(op: Operation): boolean {
  return dataLength(op) <= CAPTURE_BYTES ? !isShared(op.input) : isResizable(op.input);
}

export function hasRoomToCapture(): boolean {
  return capturedBytes <= CAPTURED_LIMIT;
}

/** Counts `bytes` of memory as captured while `work` runs. */
export async function whileCaptured<Result>(
  bytes: number,
  work: () => Promise<Result>,
): Promise<Result> {
  // A dropped request would never take its bytes off the count. An isolate has its own small limit.
  const length = isolatesRequests() ? 0 : bytes;
  capturedBytes += length;
  try {
    return await work();
  } finally {
    capturedBytes -= length;
  }
}

/** What can stop a call that is under way. */
export interface Watch {
  /** It is taken away once stopping would do more harm than finishing. */
  signal: Signal;
  /** Throws if the signal has aborted, or the caller has transferred or resized a buffer. */
  check(): void;
}

function watched(bytes: Uint8Array, name: string): () => void {
  const { length } = bytes;
  return () => {
    if (!isIntact(bytes, length)) throw bufferDetached(name);
  };
}

function watchOver(op: Operation, signal: Signal): Watch {
  const isInputFree = dataLength(op) <= CAPTURE_BYTES && needsCapture(op);
  const checks = [
    watched(isInputFree ? EMPTY : op.input, 'data'),
    watched(op.output, 'output'),
    watched((op.steps & FINISH && op.tag) || EMPTY, 'output'),
  ];
  const watch: Watch = {
    signal,
    check() {
      for (const check of checks) check();
      throwIfAborted(watch.signal);
    },
  };
  return watch;
}

/**
 * Gives `run` an operation with its tag detached, and with copies of all but its data, which are
 * wiped at the end. A new tag reaches the caller last of all.
 */
export async function withOwnArguments(
  op: Operation,
  signal: Signal,
  run: (own: Operation, watch: Watch) => Promise<boolean>,
): Promise<boolean> {
  const watch = watchOver(op, signal);
  const own = detached(op);
  const { tag } = own;
  own.key = new Uint8Array(own.key);
  own.nonce = new Uint8Array(own.nonce);
  own.aad = new Uint8Array(own.aad);
  own.tag &&= new Uint8Array(own.tag);
  const copies = [own.key, own.nonce, own.aad, own.tag];
  try {
    const isAuthentic = await run(own, watch);
    watch.signal = undefined;
    watch.check();
    if (tag && op.steps & FINISH) copyInto(tag, own.tag as Uint8Array);
    return isAuthentic;
  } catch (error) {
    // A buffer that has gone is the cause of whatever else went wrong.
    watch.check();
    throw error;
  } finally {
    for (const copy of copies) copy?.fill(0);
  }
}
