// The two ends of the long stream, which run in a process each so that each has its own peak of
// memory. As a program this is the encrypting end: `stream-ends.js FORMAT LENGTH` writes the
// ciphertext to standard output, and sends its parent its marks.

import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { library } from '../support/ciphers.js';
import { peakMemory, seconds } from './meters.js';
import { pieces } from './pattern.js';

const [age, stream] = await Promise.all(['age', 'stream'].map(library));

export const secret = Buffer.alloc(32, 7);

/** @type {Record<string, Record<'encrypting' | 'decrypting', () => TransformStream>>} */
export const ENDS = {
  cobblestone: {
    encrypting: () => stream.encryptStream(secret),
    decrypting: () => stream.decryptStream(secret),
  },
  age: {
    encrypting: () => age.ageEncryptStream(secret, { workFactor: 10 }),
    decrypting: () => age.ageDecryptStream(secret),
  },
};

/** @typedef {{ time: number, peak: number }[]} Marks at the start, and after each quarter */

/** @param {number} length */
export function marker(length) {
  /** @type {Marks} */
  const marks = [{ time: seconds(), peak: 0 }];
  /** @param {number} done */
  function mark(done) {
    while (done >= (marks.length * length) / 4) marks.push({ time: seconds(), peak: peakMemory() });
  }
  return { marks, mark };
}

export const program = fileURLToPath(import.meta.url);

if (process.argv[1] === program) {
  const length = Number(process.argv[3]);
  const { marks, mark } = marker(length);
  const source = pieces(length);
  const plaintext = new ReadableStream({
    pull(controller) {
      const { value } = source.next();
      if (!value) return controller.close();
      controller.enqueue(value.bytes);
      mark(value.at + value.bytes.length);
    },
  });
  await pipeline(plaintext.pipeThrough(ENDS[process.argv[2]].encrypting()), process.stdout);
  process.send?.(marks, () => process.disconnect?.());
}
