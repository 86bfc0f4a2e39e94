/** The API of the `@ronomon/crypto-async` package, for Node, Bun and Deno. @module */

import { Buffer } from 'node:buffer';
import { setImmediate } from 'node:timers';
import { readCall, refuse, type Signature } from './crypto-async/arguments.js';
import { cipherTask } from './crypto-async/ciphers.js';
import * as constants from './crypto-async/constants.js';
import { digestTask } from './crypto-async/digests.js';

export * from './crypto-async/constants.js';

type In = Uint8Array;
type Region = [buffer: In, offset: number, size: number];
type Target = [target: In, targetOffset: number];

/** `Buffer`, or `Uint8Array` for a project without Node's types. */
type Result = typeof globalThis extends { Buffer: { alloc(size: number): infer B } } ? B : In;

/** `result` is there if `error` is not. */
export type Callback<T> = (error: Error | undefined, result: T) => void;

/** The short form gives a new `Buffer`. The offset form gives the number of bytes written. */
export interface Method<Short extends unknown[], WithOffsets extends unknown[]> {
  (...args: Short): Result;
  (...args: WithOffsets): number;
  (...args: [...Short, callback: Callback<Result>]): void;
  (...args: [...WithOffsets, callback: Callback<number>]): void;
}

type Direction = [algorithm: string, encrypt: number];
type CipherShort = [...Direction, key: In, iv: In, source: In];
type CipherWithOffsets = [...Direction, ...Region, ...Region, ...Region, ...Target];

function defineMethod<Type>(signature: Signature): Type {
  function method(...args: unknown[]): unknown {
    const [task, views, callback] = readCall(signature, args);
    task.check?.(views);
    const present = (bytes: Uint8Array) =>
      views.target ? bytes.length : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    if (!callback) return present(task.run(views));
    // Outside the promise, so that what the callback throws is an uncaught exception, and in a
    // later turn, so that a chain of short calls does not starve the event loop.
    task.runAsync(views).then(
      (bytes) => setImmediate(callback, undefined, present(bytes)),
      (error) => setImmediate(callback, error),
    );
    return undefined;
  }
  return method as Type;
}

const checkName = (name: unknown): string =>
  typeof name === 'string' ? name : refuse(constants.E_ALGORITHM);

/**
 * Encrypts if `encrypt` is 1, and decrypts if it is 0. An AEAD also takes `aad` and `tag`, and
 * writes the tag when it encrypts.
 *
 * @example
 * cipher('aes-256-gcm', 1, key, iv, plaintext, aad, tag, (error, ciphertext) => {});
 */
export const cipher: Method<CipherShort, CipherWithOffsets> &
  Method<[...CipherShort, aad: In, tag: In], [...CipherWithOffsets, ...Region, ...Region]> =
  /* @__PURE__ */ defineMethod({
    leading: 2,
    layouts: [
      ['key', 'iv', 'source', 'target'],
      ['key', 'iv', 'source', 'target', 'aad', 'tag'],
    ],
    task: ([name, encrypt]) => cipherTask(checkName(name), encrypt),
  });

/**
 * @example
 * hash('sha256', source, (error, digest) => {});
 */
export const hash: Method<
  [algorithm: string, source: In],
  [algorithm: string, ...Region, ...Target]
> = /* @__PURE__ */ defineMethod({
  leading: 1,
  layouts: [['source', 'target']],
  task: ([name]) => digestTask(checkName(name), false),
});

/**
 * @example
 * hmac('sha256', key, source, (error, tag) => {});
 */
export const hmac: Method<
  [algorithm: string, key: In, source: In],
  [algorithm: string, ...Region, ...Region, ...Target]
> = /* @__PURE__ */ defineMethod({
  leading: 1,
  layouts: [['key', 'source', 'target']],
  task: ([name]) => digestTask(checkName(name), true),
});

/** The package is CommonJS, so ES modules import it as a default. */
const cryptoAsync: typeof constants & {
  cipher: typeof cipher;
  hash: typeof hash;
  hmac: typeof hmac;
} = { ...constants, cipher, hash, hmac };
export default cryptoAsync;
