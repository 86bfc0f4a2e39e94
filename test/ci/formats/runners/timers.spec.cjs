// For Jest, and for Vitest with its globals: a short message under the default fake timers.

const { decryptStream, encryptStream } = require('../../../../dist/node/stream.cjs');

test('five bytes go through both streams', async () => {
  (globalThis.vi ?? jest).useFakeTimers();
  const key = new Uint8Array(32).fill(7);
  const source = ReadableStream.from([Uint8Array.of(1, 2, 3, 4, 5)]);
  const output = source.pipeThrough(encryptStream(key)).pipeThrough(decryptStream(key));
  const bytes = [];
  for await (const part of output) bytes.push(...part);
  expect(bytes).toEqual([1, 2, 3, 4, 5]);
});
