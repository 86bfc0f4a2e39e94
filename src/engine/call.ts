// One call of an engine: the only code that fills a frame, runs it and wipes it. Keys, nonces and
// short messages are copied in, because taking the address of a fresh typed array costs several
// times more than copying it.
//
// Any member of a caller's array can be a getter that makes another call. So every length is read
// before the frame is touched, and from then on the arrays go only to built-in functions.

import { copyInto } from '../base/bytes.js';
import type { Header } from '../base/header.js';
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
} from './abi.js';
import { type Backend, CACHED_VIEWS, type ChunkLayout } from './backends/backend.js';
import { allocateState } from './memory.js';
import { inOnePass, type Kernel, type Operation } from './operation.js';

/** For `steps` of a kernel's operation, with `dataLength` bytes of its data in the window. */
export function headerFor(op: Operation, steps: number, dataLength: number): Header {
  const kernel = op.algorithm as Kernel;
  return {
    definition: kernel.definition,
    steps,
    keyLength: steps & KEY ? op.key.length : 0,
    nonceLength: op.nonce.length,
    option: op.option,
    counterLow: op.counterLow,
    counterHigh: op.counterHigh,
    dataLength,
    tagLength: op.tagLength,
    aadLength: op.aad.length,
    tagFirst: kernel.tagFirst === true,
  };
}

/** In place of a length: the engine takes the data where it lies. The tag must be detached. */
export const BY_ADDRESS = -1;

/**
 * Runs a kernel's operation, whose `dataLength` bytes and associated data fit in the window. Returns
 * whether its tag held. If not, nothing is copied out. Data that goes by address may be `chunks`.
 */
export function call(
  backend: Backend,
  op: Operation,
  dataLength: number,
  chunks?: ChunkLayout,
): boolean {
  const isCopied = dataLength !== BY_ADDRESS;
  const length = isCopied ? dataLength : 0;
  // Nobody sees the window, so plaintext may lie there before its tag holds.
  const steps = isCopied ? inOnePass(op.steps) : op.steps;
  const header = headerFor(op, steps, length);
  const { tagLength, aadLength, tagFirst } = header;
  const { portable } = op.algorithm as Kernel;
  const { tag, input, output } = op;
  const { frame } = backend;
  const dataAt = WINDOW_AT + (tagFirst ? tagLength : 0);
  const tagAt = WINDOW_AT + (tagFirst ? 0 : length);
  const isSealing = !tag && tagLength > 0 && (steps & FINISH) !== 0;

  // After a stack overflow, even the `catch` below may have had no room to run.
  if (backend.isInUse) recover(backend);
  backend.isInUse = true;
  try {
    if (!(steps & KEY)) copyInto(frame, op.key, STATE_AT);
    if (header.keyLength) copyInto(frame, op.key, KEY_AT);
    if (header.nonceLength) copyInto(frame, op.nonce, NONCE_AT);
    if (aadLength) copyInto(frame, op.aad, WINDOW_AT + length + tagLength);
    if (tag && !(steps & FINISH)) copyInto(frame, tag, tagAt);
    if (isCopied) copyInto(frame, input, !tag && steps & VERIFY ? WINDOW_AT : dataAt);

    const stateLength = isCopied
      ? backend.run(header, portable)
      : backend.run(header, portable, input, output, chunks);
    if (stateLength >= 0) {
      if (isSealing) copyInto(output, view(backend, WINDOW_AT, length + tagLength));
      else if (steps & WRITES && isCopied) copyInto(output, view(backend, dataAt, length));
      if (tag && steps & FINISH) copyInto(tag, view(backend, tagAt, tagLength));
      if (steps & KEEP) keep(op, view(backend, STATE_AT, stateLength));
    }
    // A sealed message is no secret. Anything else in the window may be one.
    if (!isSealing) clearWindow(frame, length + tagLength + aadLength);
    backend.isInUse = false;
    return stateLength >= 0;
  } catch (error) {
    recover(backend);
    throw error;
  }
}

function recover(backend: Backend): void {
  backend.frame.fill(0);
  backend.recover?.();
  backend.isInUse = false;
}

/** Moves a state out of the frame, as `Operation` describes. */
function keep(op: Operation, state: Uint8Array): void {
  if (op.steps & (KEY | START)) op.key = allocateState(state.length);
  copyInto(op.key, state);
  state.fill(0);
}

/** V8 leaves compiled code to `fill`, which takes three times as long as copying these. */
const ZEROS = /* @__PURE__ */ new Uint8Array(256);

/** Wipes at least the first `length` bytes of the window. */
function clearWindow(frame: Uint8Array, length: number): void {
  if (length <= ZEROS.length) copyInto(frame, ZEROS, WINDOW_AT);
  else frame.fill(0, WINDOW_AT, WINDOW_AT + length);
}

/** Part of the frame. */
function view({ frame, views }: Backend, start: number, length: number): Uint8Array {
  const cached = views[length];
  if (cached?.[0] === start) return cached[1];
  const made = frame.subarray(start, start + length);
  if (length < CACHED_VIEWS) views[length] = [start, made];
  return made;
}
