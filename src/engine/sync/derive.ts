// Runs a password KDF. The Rust core takes a derivation that fits in its frame, and cannot pause.
// @noble/hashes takes the rest: on the js engine, past the core's sizes, and in slices.

import { backendFor } from '#select';
import { EMPTY } from '../../base/bytes.js';
import { outOfMemory } from '../../base/errors.js';
import type { Controls, PortableKdf } from '../../portable/kdf.js';
import { KEY, WINDOW_ROOM, XOR } from '../abi.js';
import { advance, type Queue, unlessAborted, waitIn } from '../async/queue.js';
import { type Signal, throwIfAborted } from '../async/signal.js';
import { pause } from '../async/turns.js';
import { performWhole } from '../async/whole.js';
import { type Kernel, type Operation, operation } from '../operation.js';
import { cross } from './cross.js';

/** A derivation with every argument checked. */
export interface Derivation {
  readonly kernel: Kernel;
  readonly portable: PortableKdf;
  /** Up to four numbers, which `crates/core/src/kdf/mod.rs` names for each algorithm. */
  readonly costs: number[];
  /** The password, the salt, and Argon2's secret and associated data: copies, wiped at the end. */
  readonly inputs: Uint8Array[];
  readonly controls: Controls;
  readonly signal: Signal;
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

/** Its `aad` is the inputs end to end, and joins them to be wiped. */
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
  inputs.push(op.aad);
  return op;
}

export function derive(derivation: Derivation): Uint8Array {
  const { kernel, inputs, controls, signal } = derivation;
  try {
    throwIfAborted(signal);
    const backend = backendFor(kernel.family);
    if (backend.name === 'js' || !fitsCore(derivation)) return derivePortably(derivation);
    const op = toOperation(derivation);
    cross(backend, op, false);
    controls.onProgress?.(1);
    return op.output;
  } finally {
    for (const input of inputs) input.fill(0);
  }
}

/** As `derive`, without blocking. An abort rejects at once, even if the work cannot be stopped. */
export async function deriveAsync(derivation: Derivation): Promise<Uint8Array> {
  const { kernel, inputs, controls, signal } = derivation;
  try {
    const isPooled = backendFor(kernel.family).name === 'native' && fitsCore(derivation);
    if (!isPooled) return await deriveInSlices(derivation);
    const op = toOperation(derivation);
    await performWhole(op, signal);
    controls.onProgress?.(1);
    return op.output;
  } finally {
    for (const input of inputs) input.fill(0);
  }
}

function derivePortably(derivation: Derivation): Uint8Array {
  const { controls, rethrow } = watch(derivation);
  try {
    return derivation.portable.derive(derivation.costs, derivation.inputs, controls);
  } catch (error) {
    return rethrow(error);
  }
}

let isSlicing = false;
const waitingToSlice: Queue = /* @__PURE__ */ new Set();

/** One at a time: several would be no sooner done, and their memory and stalls would add up. */
async function deriveInSlices(derivation: Derivation): Promise<Uint8Array> {
  const { portable, costs, inputs, signal } = derivation;
  const { controls, rethrow } = watch(derivation);
  const take = () => {
    const isFree = !isSlicing;
    isSlicing = true;
    return isFree;
  };
  await waitIn(waitingToSlice, take, signal);
  try {
    await pause();
    throwIfAborted(signal);
    const work = portable.deriveAsync(costs, inputs, controls).catch(rethrow);
    return await unlessAborted(work, signal);
  } finally {
    isSlicing = false;
    advance(waitingToSlice);
  }
}

/**
 * Controls for @noble/hashes that stop it on an abort: it wipes its memory if `onProgress` throws.
 * The arguments were checked, so any `RangeError` of its own is a failure to allocate.
 */
function watch({ controls, signal }: Derivation) {
  let isInCallback = false;
  function onProgress(fraction: number): void {
    isInCallback = true;
    throwIfAborted(signal);
    controls.onProgress?.(fraction);
    isInCallback = false;
  }
  function rethrow(error: unknown): never {
    if (isInCallback || !(error instanceof RangeError)) throw error;
    throw outOfMemory();
  }
  return { controls: { ...controls, onProgress }, rethrow };
}
