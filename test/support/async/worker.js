// The Worker of `scenario.js`.

import assert from 'node:assert/strict';
import { parentPort, workerData as task } from 'node:worker_threads';
import { engine } from 'fleetcipher';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { allocShared, randomBytes } from 'fleetcipher/utils';
import { stayBusy } from './busy.js';

const key = randomBytes(32);
const cipher = () => chacha20poly1305(key, new Uint8Array(12));

async function compare(length, allocate) {
  const data = allocate(length).fill(key[0]);
  const sealed = await cipher().encryptAsync(data, allocate(length + 16));
  assert.equal(Buffer.compare(sealed, cipher().encrypt(data)), 0);
  assert.equal(Buffer.compare(await cipher().decryptAsync(sealed), data), 0);
}

const allocators = [allocShared, (length) => new Uint8Array(length)];

if (task === 'compare') {
  const lengths = [70_000, 500_000, 1_300_000];
  await Promise.all(allocators.flatMap((allocate) => lengths.map((n) => compare(n, allocate))));
  parentPort.postMessage(engine().name);
} else {
  stayBusy();
  setTimeout(() => {
    parentPort.postMessage('busy');
    if (task === 'exit while busy') process.exit(0);
  }, 20);
}
