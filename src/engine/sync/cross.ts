// One crossing into an engine. Keys, nonces and short messages are copied into its frame, because
// taking the address of a fresh typed array costs several times more than copying it.
//
// Any member of a caller's array can be a getter that makes another call. So every length is read
// before the frame is touched, and from then on the arrays go only to built-in functions.

import { CAN_LOAD_ADDON } from '#native';
import { copyInto } from '../../base/bytes.js';
import type { Header } from '../../base/header.js';
import {
  FINISH,
  KEEP,
  KEY,
  KEY_AT,
  NONCE_AT,
  START,
  STATE_AT,
  VERIFY,
  WINDOW_AT,
  WRITES,
} from '../abi.js';
import type { Backend } from '../backends/backend.js';
import type { Kernel } from '../kernels/kernel.js';
import { dataLength, type Operation } from '../operation.js';
import { clearWindow, view } from './frame.js';
import { copyState } from './states.js';

/** For a kernel's operation, with `windowBytes` of its data in the window. */
export function headerFor(op: Operation, windowBytes: number): Header {
  const kernel = op.algorithm as Kernel;
  return {
    definition: kernel.definition,
    steps: op.steps,
    keyLength: op.steps & KEY ? op.key.length : 0,
    nonceLength: op.nonce.length,
    option: op.option,
    counterLow: op.counterLow,
    counterHigh: op.counterHigh,
    dataLength: windowBytes,
    tagLength: op.tagLength,
    aadLength: op.aad.length,
    tagFirst: kernel.tagFirst === true,
  };
}

/**
 * Runs `op`, which must fit in the window. An engine that `takesAddresses` can also take data
 * `byAddress`, if its tag is detached.
 */
export function cross(backend: Backend, op: Operation, byAddress: boolean): boolean {
  const isCopied = !(CAN_LOAD_ADDON && byAddress);
  const header = headerFor(op, isCopied ? dataLength(op) : 0);
  const { steps, dataLength: length, tagLength, aadLength, tagFirst } = header;
  const { portable } = op.algorithm as Kernel;
  const { frame } = backend;
  const { tag, input, output } = op;
  const dataAt = WINDOW_AT + (tagFirst ? tagLength : 0);
  const tagAt = WINDOW_AT + (tagFirst ? 0 : length);
  const aadAt = WINDOW_AT + length + tagLength;
  const isSealing = !tag && tagLength > 0 && (steps & FINISH) !== 0;
  try {
    if (!(steps & KEY)) copyInto(frame, op.key, STATE_AT);
    if (header.keyLength) copyInto(frame, op.key, KEY_AT);
    if (header.nonceLength) copyInto(frame, op.nonce, NONCE_AT);
    if (aadLength) copyInto(frame, op.aad, aadAt);
    if (tag && !(steps & FINISH)) copyInto(frame, tag, tagAt);
    if (isCopied) copyInto(frame, input, !tag && steps & VERIFY ? WINDOW_AT : dataAt);

    const stateLength = isCopied
      ? backend.run(header, portable)
      : backend.run(header, portable, input, output);
    if (stateLength >= 0) {
      if (isSealing) copyInto(output, view(backend, WINDOW_AT, length + tagLength));
      else if (steps & WRITES && isCopied) copyInto(output, view(backend, dataAt, length));
      if (tag && steps & FINISH) copyInto(tag, view(backend, tagAt, tagLength));
      if (steps & KEEP) keep(op, view(backend, STATE_AT, stateLength));
    }
    // A sealed message is no secret. Anything else in the window may be one.
    if (!isSealing) clearWindow(frame, length + tagLength + aadLength);
    return stateLength >= 0;
  } catch (error) {
    frame.fill(0);
    throw error;
  }
}

/** Moves a state out of the frame, as `Operation` describes. */
export function keep(op: Operation, state: Uint8Array): void {
  // Beside the js engine's work an allocation is little, so its own build keeps no spare arrays.
  if (op.steps & (KEY | START)) op.key = IS_PURE ? state.slice() : copyState(state);
  else copyInto(op.key, state);
  Uint8Array.prototype.fill.call(state, 0);
}
