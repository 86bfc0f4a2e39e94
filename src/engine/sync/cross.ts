// One crossing into an engine. Keys, nonces and short messages are copied into its frame, because
// taking the address of a fresh typed array costs several times more than copying it.

import { CAN_LOAD_ADDON } from '#native';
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
import { dataLength, type Kernel, type Operation } from '../operation.js';

export type EngineName = 'native' | 'wasm' | 'js';

/** An engine, loaded for one family or for all. */
export interface Backend {
  readonly name: EngineName;
  readonly isa: string;
  readonly frame: Uint8Array;
  /** Views of short results in the frame, by length. Making one costs more than filling it. */
  readonly views: [start: number, view: Uint8Array][];
  /** The most data and associated data that is worth copying into the frame. */
  readonly copyLimit: number;
  /** How much of a long message an asynchronous call does between looks at the clock. */
  readonly turnBytes: number;
  /**
   * Runs `op`, whose data is `length` bytes in the window, or else `op.input` itself. Wipes the key,
   * the nonce and, unless it is kept, the state. Returns the state's length, or -1 for a bad tag.
   */
  run(op: Operation, length: number, direct: boolean): number;
}

/** The length of `views`. It is made whole at once, since V8 makes an array with gaps a slow one. */
export const CACHED_VIEWS = 2080;

function view({ frame, views }: Backend, start: number, length: number): Uint8Array {
  const cached = views[length];
  if (cached?.[0] === start) return cached[1];
  const made = frame.subarray(start, start + length);
  if (length < CACHED_VIEWS) views[length] = [start, made];
  return made;
}

/**
 * Runs `op`, which must fit in the window. The native engine can also take data `byAddress`, if its
 * tag is detached.
 */
export function cross(backend: Backend, op: Operation, byAddress?: boolean): boolean {
  const direct = CAN_LOAD_ADDON && byAddress === true;
  const { frame } = backend;
  const { steps, tag, tagLength, aad } = op;
  const length = direct ? 0 : dataLength(op);
  const { tagFirst } = op.algorithm as Kernel;
  const dataAt = WINDOW_AT + (tagFirst ? tagLength : 0);
  const tagAt = WINDOW_AT + (tagFirst ? 0 : length);
  const aadAt = WINDOW_AT + length + tagLength;
  const isSealing = !tag && tagLength > 0 && (steps & FINISH) !== 0;
  try {
    if (op.key.length) frame.set(op.key, steps & KEY ? KEY_AT : STATE_AT);
    if (op.nonce.length) frame.set(op.nonce, NONCE_AT);
    if (aad.length) frame.set(aad, aadAt);
    if (tag && !(steps & FINISH)) frame.set(tag, tagAt);
    if (!direct) frame.set(op.input, !tag && steps & VERIFY ? WINDOW_AT : dataAt);

    const stateLength = backend.run(op, length, direct);
    if (stateLength >= 0) {
      if (isSealing) op.output.set(view(backend, WINDOW_AT, op.output.length));
      else if (steps & WRITES && !direct) op.output.set(view(backend, dataAt, length));
      if (tag && steps & FINISH) tag.set(view(backend, tagAt, tagLength));
      if (steps & KEEP) keep(op, view(backend, STATE_AT, stateLength));
    }
    // A sealed message is no secret. Anything else in the window may be one.
    if (!isSealing) frame.fill(0, WINDOW_AT, aadAt + aad.length);
    return stateLength >= 0;
  } catch (error) {
    frame.fill(0);
    throw error;
  }
}

/** Moves a state out of the frame, as `Operation` describes. */
export function keep(op: Operation, state: Uint8Array): void {
  if (op.steps & (KEY | START)) op.key = state.slice();
  else op.key.set(state);
  state.fill(0);
}
