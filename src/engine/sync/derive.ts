// Runs a password KDF. The Rust core takes a derivation that fits in its frame, and cannot pause.
// @noble/hashes takes the rest: on the js engine, past the core's sizes, and in slices.

import { EMPTY } from '../../base/bytes.js';
import { outOfMemory } from '../../base/errors.js';
import { type Signal, throwIfAborted } from '../../base/signal.js';
import type { Controls, PortableKdf } from '../../portable/kdf.js';
import { KEY, WINDOW_ROOM, XOR } from '../abi.js';
import { backendFor } from '../backends/select.js';
import type { Kernel } from '../kernels/kernel.js';
import { type Operation, operation } from '../operation.js';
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

export function fitsCore({ inputs, controls }: Derivation): boolean {
  const [, , , associated = EMPTY] = inputs;
  const fitsWindow = totalLength(inputs) + controls.dkLen <= WINDOW_ROOM;
  return fitsWindow && associated.length <= MOST_ASSOCIATED_BYTES;
}

/** Its `aad` is the inputs end to end, and joins them to be wiped. */
export function toOperation({ kernel, costs, inputs, controls }: Derivation): Operation {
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

function derivePortably(derivation: Derivation): Uint8Array {
  const { controls, rethrow } = watch(derivation);
  try {
    return derivation.portable.derive(derivation.costs, derivation.inputs, controls);
  } catch (error) {
    return rethrow(error);
  }
}

/**
 * Controls for @noble/hashes that stop it on an abort: it wipes its memory if `onProgress` throws.
 * The arguments were checked, so any `RangeError` of its own is a failure to allocate.
 */
export function watch(
  { controls, signal }: Derivation,
  onTurn?: () => void,
): { controls: Controls; rethrow(error: unknown): never } {
  let isInCallback = false;
  function onProgress(fraction: number): void {
    isInCallback = true;
    onTurn?.();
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
