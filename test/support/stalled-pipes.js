// A program for a folder with the named pipes "in" and "out". It aborts more calls than the thread
// pool has threads, at each place where a pipe can stall, and must then be able to go on and to end.

import assert from 'node:assert/strict';
import { closeSync, constants, openSync, readFileSync, writeFileSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { generateKey } from 'fleetcipher';
import { decryptFile, encryptFile } from 'fleetcipher/file';

const key = generateKey();
const plain = Buffer.alloc(1_000_000, 'plain');
writeFileSync('plain', plain);

async function abortMany(from, to) {
  const controller = new AbortController();
  setTimeout(() => controller.abort('stopped'), 100);
  const options = { key, signal: controller.signal };
  const calls = Array.from({ length: 8 }, () => encryptFile(from, to, options).catch(String));
  assert.deepEqual(await Promise.all(calls), Array(8).fill('stopped'));
  await stat('plain');
}

await abortMany('in', 'never');
await abortMany('plain', 'out');
const idleEnds = ['in', 'out'].map((name) => openSync(name, constants.O_RDWR));
await abortMany('in', 'never');
await abortMany('plain', 'out');
for (const fd of idleEnds) closeSync(fd);

// Either end may come first.
for (const options of [{ key }, { key, signal: new AbortController().signal }]) {
  const ends = [
    () => encryptFile('plain', 'in', options),
    () => decryptFile('in', 'opened', { ...options, overwrite: true }),
  ];
  for (const [first, second] of [ends, ends.toReversed()]) {
    await Promise.all([first(), new Promise((resolve) => setTimeout(resolve, 30)).then(second)]);
    assert.ok(readFileSync('opened').equals(plain));
  }
}
console.log('done');
