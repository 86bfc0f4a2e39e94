// Encrypts or decrypts a file, a piece at a time.

import { ageDecryptStream, ageEncryptStream } from 'fleetcipher/age';

/** Output is gathered into Blobs of this size, which the browser may move to disk. */
const BLOB_BYTES = 16 * 2 ** 20;

/** @param {Blob} file */
export async function isAgeFile(file) {
  const start = await file.slice(0, 1100).text();
  return /^(age-encryption\.org\/|\s*-----BEGIN AGE ENCRYPTED FILE-----)/.test(start);
}

/**
 * Gives a result only when all of it is authentic.
 *
 * @param {Blob} file
 * @param {object} job
 * @param {boolean} job.isEncrypting
 * @param {string} job.passphrase
 * @param {(fraction: number) => void} job.onProgress first called once the key is derived
 * @param {AbortSignal} job.signal
 */
export async function convert(file, { isEncrypting, passphrase, onProgress, signal }) {
  let read = 0;
  const counter = new TransformStream({
    transform(piece, controller) {
      read += piece.length;
      controller.enqueue(piece);
    },
  });

  /** @type {Blob[]} */
  const blobs = [];
  /** @type {BlobPart[]} */
  let pieces = [];
  let gathered = 0;
  const collector = new WritableStream({
    write(piece) {
      onProgress(file.size ? read / file.size : 1);
      pieces.push(piece);
      gathered += piece.length;
      if (gathered < BLOB_BYTES) return;
      blobs.push(new Blob(pieces));
      [pieces, gathered] = [[], 0];
    },
  });

  const cipher = isEncrypting ? ageEncryptStream(passphrase) : ageDecryptStream(passphrase);
  await file.stream().pipeThrough(counter).pipeThrough(cipher).pipeTo(collector, { signal });
  return new Blob([...blobs, ...pieces], { type: 'application/octet-stream' });
}
