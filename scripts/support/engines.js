import { spawnSync } from 'node:child_process';
import { root } from '../build/paths.js';

/**
 * @typedef {object} Configuration
 * @property {string} name the engine
 * @property {string} isa
 * @property {NodeJS.ProcessEnv} env an environment that forces both
 */

/** From the narrowest to the widest, by architecture. @type {Record<string, string[]>} */
const INSTRUCTION_SETS = {
  x64: ['portable', 'sse', 'avx2', 'avx512'],
  arm64: ['portable', 'neon'],
};

/** @param {string} name @param {string} [isa] */
function forcing(name, isa = '') {
  return { ...process.env, FLEETCIPHER_ENGINE: name, FLEETCIPHER_ISA: isa };
}

/**
 * Every engine that loads here, and every instruction set of this processor, fastest first.
 *
 * @returns {{ available: Configuration[], missing: string[] }}
 */
export function configurations() {
  /** @type {Configuration[]} */
  const available = [];
  const missing = [];
  for (const name of ['native', 'wasm', 'js']) {
    const probe = "process.stdout.write(require('fleetcipher').engine().isa)";
    const { status, stdout: widest } = spawnSync(process.execPath, ['-e', probe], {
      cwd: root,
      env: forcing(name),
      encoding: 'utf8',
    });
    if (status !== 0) {
      missing.push(name);
    } else if (name === 'native') {
      const all = INSTRUCTION_SETS[process.arch] ?? ['portable'];
      for (const isa of all.slice(0, all.indexOf(widest) + 1).reverse()) {
        available.push({ name, isa, env: forcing(name, isa) });
      }
    } else {
      available.push({ name, isa: widest, env: forcing(name) });
    }
  }
  return { available, missing };
}
