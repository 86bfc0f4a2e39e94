// Prints the digest of a message that went through the adapter's streams, and a text.

import { Buffer } from 'node:buffer';
import { Readable, Transform } from 'node:stream';
import {
  createCipheriv,
  createDecipheriv,
  createHash,
  pbkdf2,
} from 'fleetcipher/compat/node-crypto';

pbkdf2('password', 'salt', 2, 32, 'sha256', async (_, key) => {
  const args = ['aes-256-cbc', key, 'sixteen letters.'];
  const cipher = createCipheriv(...args);
  const stored = cipher.update('Café 😀', 'utf8', 'base64') + cipher.final('base64');
  const hash = Readable.from([Buffer.from(stored, 'base64')])
    .pipe(createDecipheriv(...args))
    .pipe(createHash('sha256').setEncoding('hex'));
  const isNodeLike = cipher instanceof Transform && Buffer.isBuffer(key);
  for await (const digest of hash) console.log(JSON.stringify({ stored, digest, isNodeLike }));
});
