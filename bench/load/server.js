// An HTTP server that encrypts each upload into nothing, with the library or with node:crypto.

import { createCipheriv, randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createEncryptStream } from 'fleetcipher/node-stream';
import { encryptStream } from 'fleetcipher/stream';

const key = randomBytes(32);
/** @type {Record<string, () => any>} */
const ENCRYPTERS = {
  'node-stream': () => createEncryptStream(key),
  encryptStream: () => encryptStream(key),
  peer: () => createCipheriv('aes-256-gcm', key, randomBytes(12)),
};
const encrypter = ENCRYPTERS[process.argv[2]];

let encrypted = 0;

const server = createServer(async (request, response) => {
  let length = 0;
  const sink = new Writable({
    write(bytes, _, done) {
      length += bytes.length;
      encrypted += bytes.length;
      done();
    },
  });
  try {
    await pipeline(request, encrypter(), sink);
    response.end(String(length));
  } catch {
    response.destroy();
  }
});

server.listen({ host: '127.0.0.1', port: 0, backlog: 2048 }, () =>
  process.send?.(server.address()),
);
process.on('message', () => {
  const peak = 1024 * process.resourceUsage().maxRSS;
  process.send?.({ peak, resident: process.memoryUsage.rss(), encrypted });
});
process.on('disconnect', () => process.exit());
