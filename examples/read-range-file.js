// Prints a range of the plaintext of a Cobblestone file, and reads only the chunks that hold it.
//
//   node examples/read-range-file.js KEYFILE FILE OFFSET LENGTH
//
// KEYFILE is from `fleetcipher keygen`, and FILE from `fleetcipher encrypt -k`.

import { open, readFile } from 'node:fs/promises';
import { openEncrypted } from 'fleetcipher/stream';
import { hexToBytes } from 'fleetcipher/utils';

/**
 * @param {import('node:fs/promises').FileHandle} handle
 * @returns {Promise<import('fleetcipher/stream').RangeSource>}
 */
async function fileSource(handle) {
  return {
    size: (await handle.stat()).size,
    async read(offset, length) {
      const { buffer, bytesRead } = await handle.read(new Uint8Array(length), 0, length, offset);
      return buffer.subarray(0, bytesRead);
    },
  };
}

const [keyPath, path, offset, length] = process.argv.slice(2);
if (length === undefined) {
  console.error('Usage: node examples/read-range-file.js KEYFILE FILE OFFSET LENGTH');
  process.exit(2);
}

const key = hexToBytes((await readFile(keyPath, 'utf8')).trim());
const handle = await open(path);
try {
  const file = await openEncrypted(key, await fileSource(handle));
  process.stdout.write(await file.read(Number(offset), Number(length)));
} finally {
  await handle.close();
}
