// Prints the bytes of buffers that each of several streams holds once its input has stopped.

import { encryptStream } from 'fleetcipher/stream';

const ending = process.argv[2];
const COUNT = 10;
const PIECE_BYTES = 2 ** 20 + 1;
const kept = [];

// The collector is in no hurry over shared memory, so all that was ever allocated counts as held.
globalThis.SharedArrayBuffer = class extends SharedArrayBuffer {
  constructor(length) {
    super(length);
    kept.push(this);
  }
};

async function addStream() {
  const stream = encryptStream(new Uint8Array(32).fill(7));
  const [writer, reader] = [stream.writable.getWriter(), stream.readable.getReader()];
  const writing = Promise.all([1, 2, 3, 4].map(() => writer.write(new Uint8Array(PIECE_BYTES))));
  for (let length = 0; length < 4 * PIECE_BYTES; ) length += (await reader.read()).value.length;
  await writing;
  if (ending === 'aborted') await writer.abort();
  if (ending === 'cancelled') await reader.cancel();
  if (ending !== 'dropped') kept.push([writer, reader]);
}

async function heldBytes() {
  for (let i = 0; i < 3; i++) {
    globalThis.gc();
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  return process.memoryUsage().arrayBuffers;
}

// The process's budget fills first, with as many at once as it serves.
await Promise.all(Array.from({ length: COUNT }, addStream));
const before = await heldBytes();
for (let i = 0; i < COUNT; i++) await addStream();
console.log(((await heldBytes()) - before) / COUNT);
