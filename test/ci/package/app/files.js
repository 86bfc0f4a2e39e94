// Takes files through a new folder, and prints what is in it after each step.

import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { decryptFile, encryptFile } from 'fleetcipher/file';

const key = new Uint8Array(32).fill(7);
const folder = isMainThread ? fs.mkdtempSync('fichiers-é-') : workerData;
const path = (name) => join(folder, name);
const show = () => console.log(`${fs.readdirSync(folder).sort()}`.replace(/\w{16}/, 'N'));

if (isMainThread) {
  if (process.argv.includes('ram-disk')) {
    // The error that Node gives there.
    fs.realpathSync.native = () => {
      throw Object.assign(new Error('EISDIR'), { code: 'EISDIR', syscall: 'realpath' });
    };
  }
  fs.writeFileSync(path('plain'), 'the text');
  await encryptFile(path('plain'), path('sealed'), { key });
  fs.writeFileSync(path('plain'), 'to be replaced');
  await decryptFile(path('sealed'), path('plain'), { key, overwrite: true });
  console.log(fs.readFileSync(path('plain'), 'utf8'));
  show();
  if (process.argv.includes('worker')) {
    const worker = new Worker(new URL(import.meta.url), { workerData: folder });
    await once(worker, 'message');
    show();
    await worker.terminate();
    show();
  }
} else {
  function onProgress() {
    parentPort.postMessage('written');
    for (;;);
  }
  decryptFile(path('sealed'), path('stopped'), { key, onProgress });
}
