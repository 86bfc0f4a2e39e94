// What browsers.test.js runs in a page.

import { ageEncryptStream } from 'fleetcipher/age';
import { decryptStream, encryptBytes, encryptStream } from 'fleetcipher/stream';

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const key = new Uint8Array(32).fill(7);

/** Calls `make`, and gives its result with the copy of `key` that the library took meanwhile. */
function withKeyCopy(make) {
  const copies = [];
  const Original = Uint8Array;
  globalThis.Uint8Array = new Proxy(Original, {
    construct(_, args) {
      const bytes = new Original(...args);
      if (args[0] === key) copies.push(bytes);
      return bytes;
    },
  });
  try {
    return [make(), ...copies];
  } finally {
    globalThis.Uint8Array = Original;
  }
}

export function isTransformStream() {
  return encryptStream(key) instanceof TransformStream;
}

/** The first byte of the stream's key, before and after its `ending`. */
export async function keyAround(ending) {
  const [{ readable, writable }, copy] = withKeyCopy(() => decryptStream(key));
  const before = copy[0];
  await (ending === 'cancel' ? readable.cancel() : writable.abort());
  await sleep(0);
  return [before, copy[0]];
}

/** How a write ends whose scrypt is cancelled. Had it run on, the write would fail to enqueue. */
export async function cancelledScrypt() {
  const [{ readable, writable }, copy] = withKeyCopy(() => ageEncryptStream(key));
  const reader = readable.getReader();
  reader.read();
  const writing = writable.getWriter().write(key);
  await sleep(0);
  await reader.cancel('enough');
  return [copy[0], await writing.catch(String)];
}

/** A stream can be sent to a worker. Here it is sent to this page. */
export async function transferred() {
  const stream = decryptStream(key);
  const clone = structuredClone(stream, { transfer: [stream] });
  const output = new Blob([encryptBytes(key, key)]).stream().pipeThrough(clone);
  return [...(await output.getReader().read()).value];
}

/** WebKitGTK has no file system, so there the file is in memory. */
export async function newFileHandle() {
  const folder = await navigator.storage?.getDirectory?.();
  if (folder) return folder.getFileHandle('download', { create: true });
  let file;
  return {
    getFile: () => file,
    createWritable() {
      const parts = [];
      return new WritableStream({
        write: (part) => void parts.push(part),
        close() {
          file = new Blob(parts);
        },
      });
    },
  };
}
