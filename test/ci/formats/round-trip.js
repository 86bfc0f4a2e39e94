// Takes the file `plain` through both formats to `opened`, on whichever runtime runs it.

import { readFileSync, writeFileSync } from 'node:fs';
import { decryptFile, encryptFile } from 'fleetcipher/file';
import { decryptStream } from 'fleetcipher/stream';

const key = readFileSync('key');
await encryptFile('plain', 'sealed', { key });
await encryptFile('sealed', 'age', { passphrase: 'a', workFactor: 2, armor: true });
await decryptFile('age', 'sealed', { passphrase: 'a', overwrite: true });
const stream = new Blob([readFileSync('sealed')]).stream().pipeThrough(decryptStream(key));
writeFileSync('opened', new Uint8Array(await new Response(stream).arrayBuffer()));
