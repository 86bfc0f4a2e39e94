// What importing the package and sealing one message adds to a process.

import { spawnSync } from 'node:child_process';
import { median } from '../measure.js';

const USE = 'seal(generateKey(), new Uint8Array(64));';
const SCRIPTS = {
  module: `import { generateKey, seal } from 'fleetcipher'; ${USE}`,
  commonjs: `const { generateKey, seal } = require('fleetcipher'); ${USE}`,
};

/** @param {string} type @param {string} script @returns {number} milliseconds */
function time(type, script) {
  const start = performance.now();
  const { status } = spawnSync(process.execPath, [`--input-type=${type}`], { input: script });
  if (status !== 0) throw new Error(`failed: ${script}`);
  return performance.now() - start;
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ isWanted }) {
  for (const [type, script] of Object.entries(SCRIPTS)) {
    const name = `${type === 'module' ? 'import' : 'require'} and first seal`;
    if (!isWanted(name)) continue;
    const value = median(Array.from({ length: 15 }, () => time(type, script) - time(type, '')));
    yield { name, value, unit: 'ms', floor: 20, goal: 5 };
  }
}
