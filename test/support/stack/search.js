// Searches the native stacks of this process's threads, on Linux.

import { openSync, readFileSync, readSync } from 'node:fs';

/** From the top of a stack. Two nested calls of `farDown` lie within it. */
const SEARCHED_BYTES = 128 * 1024;
const memory = openSync('/proc/self/mem');
const words = new Uint32Array(SEARCHED_BYTES / 4);

const read = (top) => readSync(memory, words, 0, SEARCHED_BYTES, top - BigInt(SEARCHED_BYTES));
const maps = () => readFileSync('/proc/self/maps', 'utf8');
const mainTop = BigInt(`0x${maps().match(/-(\w+) .*\[stack\]$/m)[1]}`);

/** Node gives its threads 8 MiB each, above a guard. Their top may merge with the next mapping. */
function threadTops() {
  const guarded = [...maps().matchAll(/-(\w+) ---p .*\n\1-(\w+) rw-p /g)];
  return guarded
    .map(([, start, end]) => [BigInt(`0x${start}`) + 2n ** 23n, BigInt(`0x${end}`)])
    .flatMap(([top, end]) => (top <= end && end < top + 2n ** 23n ? [top] : []));
}

/**
 * Calls `work` from far down the stack, where later calls do not overwrite its traces.
 *
 * @param {() => any} work
 */
export const farDown = (work) => Reflect.apply(() => work(), null, PADDING);
const PADDING = new Array(4000).fill(0);

/**
 * Whether the main thread's stack holds 8 bytes of `secrets`, or one word of them in two lanes of a
 * vector, in either byte order or under HMAC's pads.
 *
 * @param {Uint8Array[]} secrets @returns {() => boolean}
 */
export function searchFor(secrets) {
  const next = new Map();
  for (const secret of secrets) {
    const forms = [secret, ...[0x36, 0x5c].map((pad) => secret.map((byte) => byte ^ pad))];
    for (const form of forms) {
      const view = new DataView(form.buffer, form.byteOffset, form.length);
      for (let at = 0; at + 8 <= form.length; at += 4) {
        const [a, b, c, d] = [true, false].flatMap((isLittle) =>
          [at, at + 4].map((offset) => view.getUint32(offset, isLittle)),
        );
        next.set(a, [...(next.get(a) ?? []), a, b]);
        next.set(c, [...(next.get(c) ?? []), c, d]);
        next.set(d, [...(next.get(d) ?? []), d, c]);
      }
    }
  }
  return () => {
    read(mainTop);
    for (let i = 0; i + 1 < words.length; i++) {
      if (words[i] !== 0 && next.get(words[i])?.includes(words[i + 1])) return true;
    }
    return false;
  };
}

/** Neither an address, a small number nor text. */
const looksRandom = (low, high) =>
  low !== 0 && (high + 0x10000) >>> 17 !== 0 && ((low | high) & 0x80808080) !== 0;

let tops;

/**
 * Every 16 bytes that look random on the stacks of the other threads. Once a thread has started,
 * only the addon puts such bytes there, so this finds round keys, keystream and chaining values too.
 *
 * It keeps to the threads of its first call, by when the pool must be running. Node 26 starts
 * another later to load certificates, and the C library gives each new stack a random canary.
 *
 * @returns {Set<string>} each with its place
 */
export function randomBytesOnThreads() {
  const found = new Set();
  tops ??= threadTops();
  for (const top of tops) {
    read(top);
    for (let i = 0; i + 3 < words.length; i += 2) {
      if (looksRandom(words[i], words[i + 1]) && looksRandom(words[i + 2], words[i + 3])) {
        found.add(`${top} ${i} ${words.subarray(i, i + 4)}`);
      }
    }
  }
  return found;
}
