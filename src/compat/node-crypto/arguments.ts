// Arguments as Node takes them, and refuses them.

import { checkBytes } from '../../api/check.js';
import { isBytes } from '../../base/bytes.js';
import { checkEncoding, findEncoding, type Secrecy, withText } from './encodings.js';
import { invalidType, invalidValue, nodeError, notData, outOfRange } from './errors.js';
import type { EncodingName } from './hosts/types.js';

export const MAX_INT32 = 0x7fffffff;
export const MAX_UINT32 = 0xffffffff;

/** An argument that should be an object of options. Node reads it without checking that. */
export type Options = Readonly<Record<string, unknown>> | null | undefined;

export function checkString(value: unknown, name: string): string {
  if (typeof value !== 'string') throw invalidType(name, 'string', value);
  return value;
}

export function checkInteger(value: unknown, name: string, min: number, max: number): number {
  if (typeof value !== 'number') throw invalidType(name, 'number', value);
  if (!Number.isInteger(value)) throw outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw outOfRange(name, `>= ${min} && <= ${max}`, value);
  return value;
}

export function checkObject(value: unknown, name: string): NonNullable<Options> {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  if (!isObject) throw invalidType(name, 'object', value);
  return value as NonNullable<Options>;
}

export function lengthOption(options: Options, name: string): number | undefined {
  const value = options?.[name];
  if (value == null) return undefined;
  if (typeof value === 'number' && value >>> 0 === value) return value;
  throw invalidValue(`options.${name}`, 'a number of bytes');
}

export function outputLengthOption(options: Options): number | undefined {
  const value = options?.outputLength;
  return value === undefined ? value : checkInteger(value, 'options.outputLength', 0, MAX_UINT32);
}

export function encodingOption(options: Options): string | undefined {
  const value = options?.encoding;
  return value == null ? undefined : checkString(value, 'options.encoding');
}

/** By its tag, so that one from another realm counts. */
const tagOf = (value: unknown): string => ({}).toString.call(value).slice(8, -1);

function viewedBytes(view: ArrayBufferView, name: string): Uint8Array {
  if (isBytes(view)) return checkBytes(view, name);
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

/** The caller's own memory, from any view or buffer. */
export function checkMemory(value: unknown, name: string, expected = 'bytes'): Uint8Array {
  if (ArrayBuffer.isView(value)) return viewedBytes(value, name);
  if (tagOf(value).endsWith('ArrayBuffer')) return new Uint8Array(value as ArrayBuffer);
  throw invalidType(name, expected, value);
}

/** A copy, from text, a view or a buffer. */
export function copyBinary(value: unknown, name: string, encoding?: unknown): Uint8Array {
  if (typeof value !== 'string') return new Uint8Array(checkMemory(value, name, 'string or bytes'));
  const isNamed = typeof encoding === 'string' && encoding !== 'buffer';
  return withText(
    value,
    isNamed ? checkEncoding(encoding) : 'utf8',
    'secret',
    (it) => new Uint8Array(it),
  );
}

/** Ours or Node's. */
export function isKeyObject(value: unknown): value is { type: string; export(): Uint8Array } {
  return !ArrayBuffer.isView(value) && tagOf(value) === 'KeyObject';
}

/** As `copyBinary`, or from a secret `KeyObject`. */
export function copyKey(key: unknown, name: string, encoding?: unknown): Uint8Array {
  if (!isKeyObject(key)) return copyBinary(key, name, encoding);
  if (key.type === 'secret') return key.export();
  const message = `Invalid key object type ${key.type}, expected secret.`;
  throw nodeError('ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', message, TypeError);
}

/** For text that goes to `update`, where an encoding that Node does not know is UTF-8. */
function inputEncoding(text: string, name: unknown): EncodingName {
  const encoding = findEncoding(name) ?? 'utf8';
  if (encoding !== 'hex' || text.length % 2 === 0) return encoding;
  throw invalidValue('data', `an even number of hex digits, got ${text.length}`);
}

/** Lends `use` the data of an `update` call. */
export function withData<Result>(
  data: unknown,
  encodingName: unknown,
  secrecy: Secrecy,
  use: (bytes: Uint8Array) => Result,
): Result {
  if (ArrayBuffer.isView(data)) return use(viewedBytes(data, 'data'));
  if (typeof data !== 'string') throw notData(data);
  return withText(data, inputEncoding(data, encodingName), secrecy, use);
}
