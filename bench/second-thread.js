// A Worker that takes half of some synchronous ChaCha20-Poly1305 calls. Together with the main
// thread it shows how much two cores of this machine can give, with no pool in between.

import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { chacha20poly1305 } from 'fleetcipher/chacha';

/**
 * For each of the two turns, the calls to make. Their input and output are shared memory.
 *
 * @typedef {Record<'key' | 'nonce' | 'input' | 'output', Uint8Array>[][]} Calls
 * @typedef {'encrypt' | 'decrypt'} Method
 */

const IDLE = -1;

/** @param {Calls[number]} calls @param {Method} method */
const perform = (calls, method) =>
  calls.map(({ key, nonce, input, output }) => chacha20poly1305(key, nonce)[method](input, output));

/** @param {Calls} calls @param {Method} method @returns {import('./measure.js').Work} */
export function onTwoThreads(calls, method) {
  const half = calls[0].length / 2;
  const order = new Int32Array(new SharedArrayBuffer(4)).fill(IDLE);
  const theirs = calls.map((all) => all.slice(0, half));
  new Worker(new URL(import.meta.url), { workerData: { order, calls: theirs, method } }).unref();
  return (turn) => {
    Atomics.store(order, 0, turn & 1);
    Atomics.notify(order, 0);
    const results = perform(calls[turn & 1].slice(half), method);
    while (Atomics.load(order, 0) !== IDLE) Atomics.wait(order, 0, turn & 1);
    return results.at(-1);
  };
}

if (!isMainThread) {
  /** @type {{ order: Int32Array, calls: Calls, method: Method }} */
  const { order, calls, method } = workerData;
  for (;;) {
    while (Atomics.load(order, 0) === IDLE) Atomics.wait(order, 0, IDLE);
    perform(calls[order[0]], method);
    Atomics.store(order, 0, IDLE);
    Atomics.notify(order, 0);
  }
}
