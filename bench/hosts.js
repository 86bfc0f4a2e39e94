// Where the benchmark runs, and how much of it runs there.

import { existsSync } from 'node:fs';
import { installIn } from '../scripts/support/run.js';

/**
 * @typedef {object} Plan
 * @property {Record<string, string>} peers for each engine that runs, a pattern of its peers' names
 * @property {string[]} [suites] if not all
 * @property {boolean} [floorsOnly]
 * @property {string[]} [flags] for the runtime
 */

/** @type {Plan} */
const EVERYTHING = { peers: { native: '', wasm: '', js: '' } };

/** The hosts that run `suites/`. `node` is whichever runs this file. @type {Record<string, Plan>} */
export const PLANS = {
  node: EVERYTHING,
  node26: EVERYTHING,
  node20: {
    peers: { native: '' },
    suites: ['aes', 'async', 'chacha', 'hash', 'node-crypto', 'seal'],
    floorsOnly: true,
  },
  bun: {
    peers: { native: 'node:crypto|Buffer|Bun|WebCrypto', wasm: 'libsodium' },
    suites: ['aes', 'async', 'chacha', 'hash', 'node-crypto', 'text'],
  },
  deno: { peers: { native: '' }, suites: ['async'], flags: ['run', '--allow-all'] },
};

/** The benchmarks that are programs of their own. @type {Record<string, string>} */
export const PROGRAMS = {
  chromium: 'browser/run.js',
  hermes: 'hermes/run.js',
  load: 'load/run.js',
};

/** The other runtimes are installed from npm, which has them for this platform. */
export const HAS_RUNTIMES = process.platform === 'linux' && process.arch === 'x64';

/** @param {string} host @returns {Promise<string | undefined>} its executable, if there is one */
export async function executableOf(host) {
  if (['node', `node${Number.parseInt(process.versions.node, 10)}`].includes(host)) {
    return process.execPath;
  }
  if (!HAS_RUNTIMES) return undefined;
  installIn('test/runtimes');
  const { programs } = await import(new URL('../test/runtimes/index.js', import.meta.url).href);
  return existsSync(programs[host] ?? '') ? programs[host] : undefined;
}
