// Encrypts or decrypts a file, a piece at a time.

import { ageDecryptStream, ageEncryptStream } from 'fleetcipher/age';

/** Output is gathered into Blobs of this size, which the browser may move to disk. */
const BLOB_BYTES = 16 * 2 ** 20;

const CHANGED = 'the file has changed or moved since it was chosen, so choose it again';
const NO_ROOM = 'the browser has no room for the result, so use the fleetcipher command';

/**
 * A browser refuses to read a file that has changed, in words such as "network error", or else
 * gives another length than it promised.
 *
 * @param {Blob} file @param {(bytes: number) => void} onRead is told the count so far
 */
function contentsOf(file, onRead) {
  /** @type {ReadableStreamDefaultReader<Uint8Array>} */
  let reader;
  let read = 0;
  return new ReadableStream({
    async pull(controller) {
      try {
        reader ??= file.stream().getReader();
        const { done, value } = await reader.read();
        if (done)
          return read === file.size ? controller.close() : controller.error(new Error(CHANGED));
        read += value.length;
        onRead(read);
        controller.enqueue(value);
      } catch (cause) {
        throw new Error(CHANGED, { cause });
      }
    },
  });
}

/** A Blob for which there was no room says so only when it is read. @param {BlobPart[]} parts */
async function stored(parts) {
  const blob = new Blob(parts, { type: 'application/octet-stream' });
  await blob
    .slice(-1)
    .arrayBuffer()
    .catch((cause) => {
      throw new Error(NO_ROOM, { cause });
    });
  return blob;
}

/**
 * Gives a result only when all of it is authentic.
 *
 * @param {Blob} file
 * @param {object} job
 * @param {boolean} job.isEncrypting
 * @param {string} job.passphrase
 * @param {(fraction: number) => void} job.onProgress first called once the key is derived
 */
export async function convert(file, { isEncrypting, passphrase, onProgress }) {
  let fraction = 0;
  const contents = contentsOf(file, (bytes) => {
    fraction = bytes / file.size;
  });

  /** @type {Blob[]} */
  const blobs = [];
  /** @type {BlobPart[]} */
  let pieces = [];
  let gathered = 0;
  const collector = new WritableStream({
    async write(piece) {
      onProgress(fraction);
      pieces.push(piece);
      gathered += piece.length;
      if (gathered < BLOB_BYTES) return;
      blobs.push(await stored(pieces));
      [pieces, gathered] = [[], 0];
    },
  });

  const cipher = isEncrypting
    ? ageEncryptStream(passphrase)
    : ageDecryptStream(passphrase, { lenient: true });
  await contents.pipeThrough(cipher).pipeTo(collector);
  return stored([...blobs, ...pieces]);
}
