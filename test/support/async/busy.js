// Keeps every kind of background work under way, until its thread or process is ended.

import { cbc, gcm } from 'fleetcipher/aes';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { hashAsync, sha512 } from 'fleetcipher/hash';
import { argon2idAsync } from 'fleetcipher/kdf';
import { encryptStream } from 'fleetcipher/stream';
import { allocShared } from 'fleetcipher/utils';

const MiB = 2 ** 20;

export function stayBusy() {
  const [key, nonce, iv] = [32, 12, 16].map((length) => new Uint8Array(length).fill(1));
  const [shared, ordinary] = [allocShared(4 * MiB), new Uint8Array(4 * MiB)];
  const source = () =>
    new ReadableStream({
      start(controller) {
        controller.enqueue(ordinary);
        controller.close();
      },
    });
  const calls = [
    () => chacha20poly1305(key, nonce).encryptAsync(shared.subarray(0, -16), shared),
    () => chacha20poly1305(key, nonce).encryptAsync(ordinary.subarray(16), ordinary),
    () => gcm(key, nonce).encryptAsync(ordinary),
    () => gcm(key, nonce).encryptAsync(ordinary.subarray(0, MiB / 4)),
    () => cbc(key, iv).encryptAsync(ordinary),
    () => hashAsync(sha512, ordinary),
    () => source().pipeThrough(encryptStream(key)).pipeTo(new WritableStream()),
    () => argon2idAsync(key, iv, { t: 1000, m: 32 * 1024, p: 2 }),
  ];
  for (const call of calls) repeat(call);
}

async function repeat(call) {
  for (;;) await call();
}
