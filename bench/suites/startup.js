// What importing the package and sealing one message adds to a process.

import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { median } from '../measure.js';

/** @param {string} file a program in bench/startup/ @returns {number} milliseconds */
function time(file) {
  const path = fileURLToPath(new URL(`../startup/${file}`, import.meta.url));
  const start = performance.now();
  const { status } = spawnSync(process.execPath, [path], { stdio: 'inherit' });
  if (status !== 0) throw new Error(`${file} failed`);
  return performance.now() - start;
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ isWanted }) {
  for (const [how, extension] of Object.entries({ import: 'js', require: 'cjs' })) {
    const name = `${how} and first seal`;
    if (!isWanted(name)) continue;
    const extra = () => time(`seal.${extension}`) - time(`empty.${extension}`);
    const value = median(Array.from({ length: 15 }, extra));
    yield { name, value, unit: 'ms', floor: 20, goal: 5 };
  }
}
