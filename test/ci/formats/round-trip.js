// Takes the file `plain` through both formats to `opened`, on whichever runtime runs it.

import { createReadStream, createWriteStream, readFileSync, writeFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { decryptFile, encryptFile } from 'fleetcipher/file';
import * as streams from 'fleetcipher/node-stream';
import { decryptStream } from 'fleetcipher/stream';

const key = readFileSync('key');
await pipeline(
  createReadStream('plain'),
  streams.createEncryptStream(key),
  streams.createAgeEncryptStream('a', { workFactor: 2, armor: true }),
  streams.createAgeDecryptStream('a'),
  streams.createDecryptStream(key),
  createWriteStream('copy'),
);
await encryptFile('copy', 'sealed', { key });
await encryptFile('sealed', 'age', { passphrase: 'a', workFactor: 2, armor: true });
await decryptFile('age', 'sealed', { passphrase: 'a', overwrite: true });
const stream = new Blob([readFileSync('sealed')]).stream().pipeThrough(decryptStream(key));
writeFileSync('opened', new Uint8Array(await new Response(stream).arrayBuffer()));
