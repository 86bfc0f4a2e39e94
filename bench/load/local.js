// The loads that need no socket. This process runs one, for one side, and sends its figures.

import { createCipheriv, scrypt, webcrypto } from 'node:crypto';
import { createReadStream, createWriteStream, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { sealAsync } from 'fleetcipher';
import { encryptFile } from 'fleetcipher/file';
import { argon2idAsync } from 'fleetcipher/kdf';
import { encryptStream } from 'fleetcipher/stream';
import { MiB, random } from '../workload.js';

const [name, side, folder] = process.argv.slice(2);
const isOurs = side === 'ours';
const key = random(32);
const cipher = () => createCipheriv('aes-256-gcm', key, random(12));
const webKey = await webcrypto.subtle.importKey('raw', key, 'AES-GCM', false, ['encrypt']);

/** @param {Uint8Array<ArrayBuffer>} data */
const seal = (data) =>
  isOurs
    ? sealAsync(key, data)
    : webcrypto.subtle.encrypt({ name: 'AES-GCM', iv: random(12) }, webKey, data);

/** How far the peak of resident memory rises over `work`. @param {() => Promise<unknown>} work */
async function growth(work) {
  const before = process.memoryUsage.rss();
  await work();
  return { memory: (1024 * process.resourceUsage().maxRSS - before) / MiB };
}

/** @type {Record<string, () => Promise<object>>} */
const LOADS = {
  aborted() {
    const piece = random(MiB / 16);
    return growth(async () => {
      for (let i = 0; i < 200; i++) {
        const { readable, writable } = /** @type {TransformStream} */ (
          isOurs ? encryptStream(key) : Duplex.toWeb(cipher())
        );
        const reading = readable.pipeTo(new WritableStream()).catch(() => {});
        const writer = writable.getWriter();
        for (let sent = 0; sent < 3 * MiB; sent += piece.length) await writer.write(piece);
        await writer.abort(new Error('the client left'));
        await reading;
      }
    });
  },

  files() {
    const from = join(folder, 'plain');
    writeFileSync(from, random(9 * MiB));
    /** @param {string} to */
    const convert = (to) =>
      isOurs
        ? encryptFile(from, to, { key, overwrite: true })
        : pipeline(createReadStream(from), cipher(), createWriteStream(to));
    const lanes = Array.from({ length: 8 }, (_, lane) => async () => {
      for (let i = 0; i < 120 / 8; i++) await convert(join(folder, `sealed-${lane}`));
    });
    return growth(() => Promise.all(lanes.map((lane) => lane())));
  },

  // Node 20 has no Argon2, so the peer runs scrypt with the same memory.
  async behindHashes() {
    const salt = random(16);
    const hash = () =>
      isOurs
        ? argon2idAsync('password', salt, { m: 65536, t: 2, p: 1 })
        : /** @type {Function} */ (promisify(scrypt))('password', salt, 32, {
            N: 65536,
            maxmem: 128 * MiB,
          });
    let ended = 0;
    const hashes = Array.from({ length: 20 }, () => hash().then(() => ended++));
    await seal(random(100_000));
    const count = ended;
    await Promise.all(hashes);
    return { count };
  },

  async busyLoop() {
    const data = random(4000);
    let count = 0;
    let isDone = false;
    (function pass() {
      count++;
      for (const end = performance.now() + 5; performance.now() < end; );
      if (!isDone) setImmediate(pass);
    })();
    await Promise.all(Array.from({ length: 300 }, () => seal(data)));
    isDone = true;
    return { count };
  },
};

process.send?.(await LOADS[name]());
