// Argument checks. Each returns its argument, with the type that it has proved.

import { EMPTY, isBytes, isZeros, viewOf } from '../base/bytes.js';
import { bufferDetached, codedError, wrongType, wrongValue } from '../base/errors.js';
import { allocateResult } from '../engine/memory.js';
import type { Bytes } from './types.js';

export function checkBytes(value: unknown, name: string): Uint8Array {
  if (!isBytes(value)) throw wrongType(name, 'Uint8Array', value);
  // Not by `length`: see `isIntact`.
  if (value[0] === undefined) checkAttached(value, name);
  return value;
}

/** An array whose buffer was transferred or shrunk from under it looks empty, but cannot be read. */
function checkAttached(value: Uint8Array, name: string): void {
  try {
    EMPTY.set(value);
  } catch {
    throw bufferDetached(name);
  }
}

/** A view that has no getters of the caller's, which could use an object while it is at work. */
export function plainBytes(value: unknown, name: string): Uint8Array {
  const bytes = checkBytes(value, name);
  return viewOf(bytes, 0, bytes.length);
}

/** Bytes of one of the given lengths. */
export function checkSized(value: unknown, name: string, lengths: readonly number[]): Uint8Array {
  const bytes = checkBytes(value, name);
  const { length } = bytes;
  // V8 does not inline `includes`.
  for (let i = 0; i < lengths.length; i++) if (lengths[i] === length) return bytes;
  throw wrongValue(name, `${lengths.join(' or ')} bytes`, length);
}

export function checkInteger(
  value: unknown,
  name: string,
  min = 0,
  max: number = 2 ** 53 - 1,
): number {
  if (typeof value !== 'number') throw wrongType(name, 'number', value);
  if (!Number.isInteger(value) || value < min || value > max) {
    throw wrongValue(name, min === max ? `${min}` : `an integer from ${min} to ${max}`, value);
  }
  return value;
}

/** One of the given numbers. */
export function checkChoice(value: unknown, name: string, choices: readonly number[]): number {
  if (typeof value !== 'number') throw wrongType(name, 'number', value);
  if (!choices.includes(value)) throw wrongValue(name, choices.join(' or '), value);
  return value;
}

/** An optional boolean. */
export function checkFlag(value: unknown, name: string): boolean {
  if (value != null && typeof value !== 'boolean') throw wrongType(name, 'boolean', value);
  return value === true;
}

/** An optional function. */
export function checkCallback<Callback>(
  value: Callback | null,
  name: string,
): Callback | undefined {
  if (value != null && typeof value !== 'function') throw wrongType(name, 'function', value);
  return value ?? undefined;
}

/** What other libraries call one setting, and what to use here. */
export interface OptionHint {
  /** In lower case, without underscores. Any spelling that differs only in those matches. */
  readonly names: readonly string[];
  /** What follows "use" in the error. */
  readonly advice: string;
}

const NO_OPTIONS = {};

/** An optional object that has none but the given properties. */
export function checkOptions<Options extends object>(
  options: Options | null | undefined,
  names: readonly string[],
  hints?: readonly OptionHint[],
): Partial<Options> {
  if (options == null) return NO_OPTIONS;
  // Bytes here are most likely associated data in the wrong place, which must not be ignored.
  if (typeof options !== 'object' || Symbol.iterator in options || 'byteLength' in options) {
    throw wrongType('options', 'object', options);
  }
  for (const name in options) if (!names.includes(name)) throw unknownOption(name, names, hints);
  return options;
}

function unknownOption(name: string, known: readonly string[], hints?: readonly OptionHint[]) {
  const plain = name.toLowerCase().replace(/[_-]/g, '');
  const ours = known.find((other) => other.toLowerCase() === plain);
  const advice = ours ? `"${ours}"` : hints?.find(({ names }) => names.includes(plain))?.advice;
  const help = advice ? `: use ${advice}` : ` (known: [${known}])`;
  return codedError('ERR_INVALID_ARGUMENT', `"options.${name}" is not an option${help}`, TypeError);
}

/**
 * Refuses arguments after the last that a function takes, unless they are null or undefined. The
 * function collects them as `...surplus: []`, which leaves its type and its `length` as they are.
 *
 * @param usage The call with all that it takes, as in "seal(key, data, aad)", and any advice.
 */
export function checkNoSurplus(surplus: readonly unknown[], usage: string): void {
  if (surplus.length > 0 && surplus.some((value) => value != null)) {
    const message = `too many arguments: expected ${usage}`;
    throw codedError('ERR_INVALID_ARGUMENT', message, TypeError);
  }
}

/** For a function of one argument, which may serve as the callback of `map` or `forEach`. */
export function checkNoSurplusButIndex(surplus: readonly unknown[], usage: string): void {
  if (surplus.length > 0 && !isFromIteration(surplus)) checkNoSurplus(surplus, usage);
}

/** Whether these follow an element: an index, a key and its collection, or a Node stream's signal. */
export function isFromIteration([place, collection]: readonly unknown[]): boolean {
  if (collection === undefined) return typeof place === 'number' || 'signal' in Object(place);
  const isKey = typeof place === 'string' && !ArrayBuffer.isView(collection);
  return typeof collection === 'object' && (isKey || typeof place === 'number');
}

/** Refuses to encrypt under a key that was wiped or never filled. Only the verdict is a branch. */
export function checkNotZeros(key: Uint8Array, name: string): Uint8Array {
  if (isZeros(key)) throw wrongValue(name, 'a secret', 'only zeros: it was wiped, or never filled');
  return key;
}

export function checkSignal(signal: unknown): AbortSignal | undefined {
  if (signal == null) return undefined;
  if (typeof (signal as AbortSignal).aborted === 'boolean') return signal as AbortSignal;
  throw wrongType('signal', 'AbortSignal', signal);
}

/** The signal from the options of an asynchronous call that takes no others. */
export function signalOf(
  options: { signal?: unknown } | null | undefined,
): AbortSignal | undefined {
  return checkSignal(checkOptions(options, ['signal']).signal);
}

/** Where a result of `length` bytes goes: the start of `output`, or else new memory. */
export function outputFor(length: number, output: unknown): Bytes {
  if (output == null) return allocateResult(length);
  const bytes = checkBytes(output, 'output');
  if (bytes.length < length) throw wrongValue('output', `at least ${length} bytes`, bytes.length);
  const isExact = bytes.length === length && bytes.constructor === Uint8Array;
  return (isExact ? bytes : viewOf(bytes, 0, length)) as Bytes;
}

/**
 * Refuses an output that would overwrite `bytes`. Comparing their buffers would add a tenth to a
 * short call. So where their offsets meet, this flips a bit of the output, sees whether `bytes`
 * changed, and flips it back. The outcome does not depend on the byte's value.
 */
export function checkApart(output: Uint8Array, bytes: Uint8Array, name: string): void {
  const shift = bytes.byteOffset - output.byteOffset;
  const at = Math.max(0, shift);
  if (at - shift >= bytes.length || at >= output.length) return;
  const before = bytes[at - shift];
  output[at] ^= 1;
  const change = bytes[at - shift] ^ before;
  output[at] ^= 1;
  if (change) throw wrongValue('output', `no overlap with "${name}"`, 'an overlap');
}
