import { openAsync, sealAsync } from 'fleetcipher';
import { cbc } from 'fleetcipher/aes';
import { argon2idAsync } from 'fleetcipher/kdf';

const key = new Uint8Array(32).fill(7);

/** Reloads with calls under way. Gives what the process held as each life began. */
export async function reloads({ lives }) {
  const field = (name) => Number(host.status().match(`${name}:\\s*(\\d+)`)[1]);
  const held = {
    allocatedBytes: host.allocatedBytes,
    residentBytes: 1024 * field('VmRSS'),
    threads: field('Threads'),
  };
  const history = [...JSON.parse(host.handedOver || '[]'), held];

  const data = new Uint8Array(2 ** 22).fill(1);
  await openAsync(key, await sealAsync(key, data.subarray(0, 2 ** 17)));
  if (history.length === lives) return history;

  argon2idAsync('password', 'a grain of salt', { m: 16384, t: 2 ** 24, p: 1 });
  if (history.length % 2) await new Promise((resolve) => setTimeout(resolve, 5));
  for (let i = 0; i < 3; i++) {
    cbc(key, key.subarray(16)).encryptAsync(data);
    sealAsync(key, data);
  }
  // The host holds this text, so its length must not grow from life to life.
  reload(JSON.stringify(history).padEnd(100 * lives));
  return new Promise(() => {});
}
