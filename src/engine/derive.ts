// Runs a password KDF. The Rust core takes a derivation that fits in its frame, and cannot pause.
// @noble/hashes takes the rest: on the js engine, past the core's sizes, and in slices.

import { EMPTY } from '../base/bytes.js';
import { codedError } from '../base/errors.js';
import { KEY, WINDOW_ROOM, XOR } from '../base/frame.js';
import type { Controls, PortableKdf } from '../portable/kdf.js';
import { cross } from './bridge.js';
import { type Kernel, type Operation, operation } from './operation.js';
import { backendFor } from './select.js';

/** A derivation with every argument checked. */
export interface Derivation {
  readonly kernel: Kernel;
  readonly portable: PortableKdf;
  /** Up to four numbers, which `crates/core/src/kdf/mod.rs` names for each algorithm. */
  readonly costs: number[];
  /** The password, the salt, and Argon2's secret and associated data: copies, wiped at the end. */
  readonly inputs: Uint8Array[];
  readonly controls: Controls;
  readonly signal: AbortSignal | undefined;
}

/** RustCrypto's Argon2 takes no more associated data than this. */
const MOST_ASSOCIATED_BYTES = 32;

const totalLength = (inputs: Uint8Array[]): number =>
  inputs.reduce((sum, { length }) => sum + length, 0);

function fitsCore({ inputs, controls }: Derivation): boolean {
  const [, , , associated = EMPTY] = inputs;
  const fitsWindow = totalLength(inputs) + controls.dkLen <= WINDOW_ROOM;
  return fitsWindow && associated.length <= MOST_ASSOCIATED_BYTES;
}

/** Its `aad` is a copy of the inputs, which the caller wipes. */
function toOperation({ kernel, costs, inputs, controls }: Derivation): Operation {
  const key = new Uint8Array(controls.dkLen);
  const op = operation(kernel, KEY | XOR, EMPTY, new Uint8Array(32), key, key);
  const settings = new DataView(op.nonce.buffer);
  for (const [i, cost] of costs.entries()) settings.setUint32(4 * i, cost, true);
  op.aad = new Uint8Array(totalLength(inputs));
  let at = 0;
  for (const [i, input] of inputs.entries()) {
    settings.setUint32(16 + 4 * i, input.length, true);
    op.aad.set(input, at);
    at += input.length;
  }
  return op;
}

export function derive(derivation: Derivation): Uint8Array {
  const { kernel, portable, costs, inputs, signal } = derivation;
  const progress = watch(derivation);
  try {
    if (signal?.aborted) throw signal.reason;
    const backend = backendFor(kernel.family);
    if (backend.name === 'js' || !fitsCore(derivation)) {
      try {
        return portable.derive(costs, inputs, progress.controls);
      } catch (error) {
        throw progress.explain(error);
      }
    }
    const op = toOperation(derivation);
    inputs.push(op.aad);
    cross(backend, op, false);
    derivation.controls.onProgress?.(1);
    return op.output;
  } finally {
    for (const input of inputs) input.fill(0);
  }
}

/** As `derive`, without blocking. An abort rejects at once, even if the work cannot be stopped. */
export function deriveAsync(derivation: Derivation): Promise<Uint8Array> {
  const { signal } = derivation;
  const work = workAsync(derivation);
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort, { once: true });
    const deliver = (key: Uint8Array) => (signal.aborted ? key.fill(0) : resolve(key));
    work.then(deliver, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

async function workAsync(derivation: Derivation): Promise<Uint8Array> {
  const { portable, costs, inputs, signal } = derivation;
  const progress = watch(derivation);
  try {
    if (signal?.aborted) throw signal.reason;
    return await portable.deriveAsync(costs, inputs, progress.controls).catch((error) => {
      throw progress.explain(error);
    });
  } finally {
    for (const input of inputs) input.fill(0);
  }
}

/**
 * Controls for @noble/hashes that stop it on an abort: it wipes its memory if `onProgress` throws.
 * The arguments were checked, so any `RangeError` of its own is a failure to allocate.
 */
function watch({ controls, signal }: Derivation) {
  let isInCallback = false;
  const onProgress = (fraction: number): void => {
    isInCallback = true;
    if (signal?.aborted) throw signal.reason;
    controls.onProgress?.(fraction);
    isInCallback = false;
  };
  const explain = (error: unknown): unknown =>
    error instanceof RangeError && !isInCallback
      ? codedError('ERR_LIMIT', 'the engine could not get the memory that the call needs')
      : error;
  return { controls: { ...controls, onProgress }, explain };
}
