// The argument checks that noble exports, for packages that call them.

import { checkBytes, checkInteger, checkSized } from '../../api/check.js';
import type { Bytes } from '../../api/types.js';
import { alreadyDigested, destroyed, wrongType, wrongValue } from '../../base/errors.js';

export function abool(value: unknown, title = 'value'): boolean {
  if (typeof value !== 'boolean') throw wrongType(title, 'boolean', value);
  return value;
}

/** A safe integer that is not negative. */
export function anumber(value: number, title = 'value'): number {
  return checkInteger(value, title);
}

/** Bytes, of one of the given lengths if there are any. A string after those names the value. */
export function abytes(value: Uint8Array | undefined, length?: number, title?: string): Bytes;
export function abytes(value: Uint8Array | undefined, ...lengths: number[]): Bytes;
export function abytes(
  value: unknown,
  length?: number,
  ...more: (number | string | undefined)[]
): Bytes {
  const title = (typeof more[0] === 'string' && more[0]) || 'value';
  if (length === undefined) return checkBytes(value, title) as Bytes;
  const lengths = [checkInteger(length, 'length'), ...more.filter((n) => typeof n === 'number')];
  return checkSized(value, title, lengths) as Bytes;
}

export function aarray<Item>(
  value: unknown,
  title: string,
  checkItem?: (item: Item, title: string) => void,
): Item[] {
  if (!Array.isArray(value)) throw wrongType(title, 'array', value);
  for (const [i, item] of value.entries()) checkItem?.(item, `${title}[${i}]`);
  return value;
}

export type IHash = {
  (data: string | Uint8Array): Bytes;
  blockLen: number;
  outputLen: number;
  create: (...args: never[]) => unknown;
};

export function ahash(hash: IHash): void {
  if (typeof hash !== 'function' || typeof hash.create !== 'function') {
    throw wrongType('hash', 'a function with a create method', hash);
  }
  checkInteger(hash.outputLen, 'hash.outputLen');
  checkInteger(hash.blockLen, 'hash.blockLen');
}

/** Refuses an incremental hash that is destroyed or, by default, finished. */
export function aexists(instance: object, checkFinished = true): void {
  const state: { destroyed?: boolean; finished?: boolean } = instance;
  if (state.destroyed) throw destroyed('hash');
  if (checkFinished && state.finished) throw alreadyDigested();
}

/** Refuses an output that is too short for the digest of `instance`. */
export function aoutput(output: unknown, { outputLen }: { outputLen: number }): void {
  const { length } = checkBytes(output, 'output');
  if (length < outputLen) throw wrongValue('output', `at least ${outputLen} bytes`, length);
}

/** As `aoutput`, and refuses one that is not aligned to 4 bytes. */
export function aoutput32(output: unknown, instance: { outputLen: number }): void {
  aoutput(output, instance);
  const { byteOffset } = output as Uint8Array;
  if (byteOffset % 4)
    throw wrongValue('output', 'to be aligned to 4 bytes', `offset ${byteOffset}`);
}

/** Copies `options` over `defaults`, and returns that same object. */
export function checkOpts<Defaults extends object, Options extends object>(
  defaults: Defaults,
  options: Options,
): Defaults & Options {
  for (const [title, value] of Object.entries({ defaults, opts: options })) {
    if (typeof value !== 'object' || !value || Array.isArray(value))
      throw wrongType(title, 'object', value);
  }
  if (Object.hasOwn(options, '__proto__')) throw wrongType('opts.__proto__', 'nothing', options);
  return Object.assign(defaults, options);
}
