// Reads the short and the offset form of a call. Where several arguments are wrong, the one that
// is reported is the one that @ronomon/crypto-async reports.

import { checkBytes } from '../../api/check.js';
import { EMPTY, isBytes } from '../../base/bytes.js';
import { codedError } from '../../base/errors.js';
import * as E from './constants.js';

export type Name = 'key' | 'iv' | 'source' | 'target' | 'aad' | 'tag';
export type Callback = (error: Error | undefined, result?: unknown) => void;

/** Views of a call's buffers. Those that it lacks are empty, but a short form has no `target`. */
export type Views = Record<Exclude<Name, 'target'>, Uint8Array> & { target?: Uint8Array };

/** What the arguments before the buffers ask for. */
export interface Task {
  /** The room that the result may need. */
  targetSize(sourceSize: number): number;
  /** Throws for sizes that the algorithm does not take. */
  check?(views: Views): void;
  run(views: Views): Uint8Array;
  runAsync(views: Views): Promise<Uint8Array>;
}

export interface Signature {
  /** The number of arguments before the buffers. */
  readonly leading: number;
  /** Each list of buffers that the offset form can have. */
  readonly layouts: readonly (readonly Name[])[];
  task(args: unknown[]): Task;
}

const MESSAGES = {
  key: { type: E.E_KEY, offset: E.E_KEY_OFFSET, size: E.E_KEY_SIZE, range: E.E_KEY_RANGE },
  iv: { type: E.E_IV, offset: E.E_IV_OFFSET, size: E.E_IV_SIZE, range: E.E_IV_RANGE },
  source: {
    type: E.E_SOURCE,
    offset: E.E_SOURCE_OFFSET,
    size: E.E_SOURCE_SIZE,
    range: E.E_SOURCE_RANGE,
  },
  target: { type: E.E_TARGET, offset: E.E_TARGET_OFFSET, size: undefined, range: E.E_TARGET_RANGE },
  aad: { type: E.E_AAD, offset: E.E_AAD_OFFSET, size: E.E_AAD_SIZE, range: E.E_AAD_RANGE },
  tag: { type: E.E_TAG, offset: E.E_TAG_OFFSET, size: E.E_TAG_SIZE, range: E.E_TAG_RANGE },
};

const INT_MAX = 0x7fffffff;

/** Applications compare the message with a constant, so any advice goes into `cause`. */
export function refuse(message: string, cause?: string): never {
  throw Object.assign(codedError('ERR_INVALID_ARGUMENT', message), cause && { cause });
}

export function readCall(signature: Signature, args: unknown[]): [Task, Views, Callback?] {
  const hasCount = (count: number) => args.length === count || args.length === count + 1;
  for (const names of signature.layouts) {
    // The short form leaves out the target. The offset form leaves out only its size.
    if (hasCount(signature.leading + names.length - 1)) return readShort(signature, names, args);
    if (hasCount(signature.leading + 3 * names.length - 1)) return readLong(signature, names, args);
  }
  return refuse(E.E_ARGUMENTS);
}

const noViews = (): Views => ({
  key: EMPTY,
  iv: EMPTY,
  source: EMPTY,
  target: undefined,
  aad: EMPTY,
  tag: EMPTY,
});

function readShort(
  signature: Signature,
  names: readonly Name[],
  args: unknown[],
): [Task, Views, Callback?] {
  const views = noViews();
  let at = signature.leading;
  for (const name of names) {
    if (name === 'target') continue;
    const buffer = checkBuffer(args[at++], name);
    views[name] = part(buffer, 0, buffer.byteLength);
  }
  const callback = checkCallback(args, at);
  return [signature.task(args), views, callback];
}

function readLong(
  signature: Signature,
  names: readonly Name[],
  args: unknown[],
): [Task, Views, Callback?] {
  const task = signature.task(args);
  let at = signature.leading;
  const regions = names.map((name) => {
    const messages = MESSAGES[name];
    const buffer = checkBuffer(args[at++], name);
    const offset = checkUnsigned(args[at++], messages.offset);
    return {
      name,
      buffer,
      offset,
      given: messages.size && checkUnsigned(args[at++], messages.size),
    };
  });
  const callback = checkCallback(args, at);

  const views = noViews();
  for (const { name, buffer, offset, given } of regions) {
    const size = typeof given === 'number' ? given : task.targetSize(views.source.length);
    if (offset + size > buffer.byteLength) refuse(MESSAGES[name].range);
    views[name] = part(buffer, offset, size);
  }
  return [task, views, callback];
}

function checkBuffer(value: unknown, name: Name): ArrayBufferView {
  if (!ArrayBuffer.isView(value)) return refuse(MESSAGES[name].type);
  if (value.byteLength > INT_MAX) refuse(E.E_BUFFER_LENGTH);
  return isBytes(value) ? checkBytes(value, name) : value;
}

function checkUnsigned(value: unknown, message: string): number {
  const isValid = Number.isInteger(value) && (value as number) >= 0 && (value as number) <= INT_MAX;
  return isValid ? (value as number) : refuse(message);
}

function checkCallback(args: unknown[], at: number): Callback | undefined {
  if (at < args.length && typeof args[at] !== 'function') refuse(E.E_CALLBACK);
  return args[at] as Callback | undefined;
}

function part(view: ArrayBufferView, offset: number, size: number): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset + offset, size);
}
