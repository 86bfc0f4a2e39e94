// Prints a range of the plaintext of a Cobblestone file on a web server, and downloads only the
// chunks that hold it. The server needs no trust: every byte is authenticated.
//
//   node examples/read-range-http.js KEYFILE URL OFFSET LENGTH
//
// KEYFILE is from `fleetcipher keygen`, and the file from `fleetcipher encrypt -k`.

import { readFile } from 'node:fs/promises';
import { openEncrypted } from 'fleetcipher/stream';
import { hexToBytes } from 'fleetcipher/utils';

/**
 * This works in a browser too, where another origin must expose the Content-Range header.
 *
 * @param {string} url @returns {Promise<import('fleetcipher/stream').RangeSource>}
 */
async function httpSource(url) {
  /** @param {number} offset @param {number} length */
  async function fetchRange(offset, length) {
    const headers = { Range: `bytes=${offset}-${offset + length - 1}` };
    const response = await fetch(url, { headers });
    if (response.status === 206) return response;
    await response.body?.cancel();
    throw new Error(`expected a range (status 206), got status ${response.status}`);
  }

  // Content-Range ends in the size of the whole file: "bytes 0-0/1234".
  const probe = await fetchRange(0, 1);
  await probe.arrayBuffer();
  return {
    size: Number(probe.headers.get('Content-Range')?.split('/')[1]),
    async read(offset, length) {
      const response = await fetchRange(offset, length);
      return new Uint8Array(await response.arrayBuffer());
    },
  };
}

const [keyPath, url, offset, length] = process.argv.slice(2);
if (length === undefined) {
  console.error('Usage: node examples/read-range-http.js KEYFILE URL OFFSET LENGTH');
  process.exit(2);
}

const key = hexToBytes((await readFile(keyPath, 'utf8')).trim());
const file = await openEncrypted(key, await httpSource(url));
process.stdout.write(await file.read(Number(offset), Number(length)));
