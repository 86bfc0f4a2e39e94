// Compiled against Node 24's types. Nothing here is run.

import { createReadStream, createWriteStream } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline as pipelineWithCallback, type Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Keyring } from 'fleetcipher/keyring';
import {
  createAgeDecryptStream,
  createAgeEncryptStream,
  createDecryptStream,
  createEncryptStream,
} from 'fleetcipher/node-stream';
import { openEncrypted } from 'fleetcipher/stream';

declare const [key, ring, request, response]: [Buffer, Keyring, IncomingMessage, ServerResponse];

await pipeline(request, createGzip(), createEncryptStream(key), createWriteStream('a'));
await pipeline(createReadStream('a'), createDecryptStream(ring, { context: 'a' }), response);
await pipeline(request, createAgeEncryptStream('a', { armor: true }), process.stdout);
pipelineWithCallback(request, createAgeDecryptStream('a'), response, () => {});
await pipeline((await openEncrypted(ring, new Blob([]))).stream(0, 1), response);
export const piped: Transform = request.pipe(createEncryptStream(ring));

// @ts-expect-error A passphrase is not a key.
createEncryptStream('secret');
