// Builds into dist/ as many engines as this machine can, and says what the others need.
//
//   node scripts/build.js [PART...]
//
// A part is `native`, a WebAssembly family, a kind of host, or `types`. Naming some, as in
// `native aes node`, rebuilds those alone.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle, HOSTS, writeAddon } from './build/bundle.js';
import { writeNotices } from './build/notices.js';
import { dist, target } from './build/paths.js';
import {
  buildAddon,
  buildWasm,
  FAMILIES,
  missingRust,
  missingTarget,
  WASM_TARGET,
} from './build/rust.js';
import { buildTypes } from './build/types.js';

const parts = process.argv.slice(2);
const PARTS = ['native', ...FAMILIES, ...Object.keys(HOSTS), 'types'];
const unknown = parts.find((part) => !PARTS.includes(part));
if (unknown) {
  console.error(`fleetcipher: ${unknown} is not one of the parts: ${PARTS.join(' ')}`);
  process.exit(2);
}
/** @param {string} part */
const isWanted = (part) => parts.length === 0 || parts.includes(part);

/** @param {string} name @param {() => Promise<Buffer>} build @returns {Promise<Buffer>} */
async function compiled(name, build) {
  const path = join(target, 'parts', name);
  mkdirSync(join(target, 'parts'), { recursive: true });
  if (isWanted(name) || !existsSync(path)) writeFileSync(path, await build());
  return readFileSync(path);
}

const rust = missingRust();
const needs = { native: rust, wasm: rust ?? missingTarget(WASM_TARGET), js: undefined };

/**
 * Rust can be there and still fail, for want of a linker or a network. An install then goes on
 * with the other engines.
 *
 * @template T @param {'native' | 'wasm'} engine @param {() => Promise<T>} build
 */
async function ifPossible(engine, build) {
  try {
    return needs[engine] ? undefined : await build();
  } catch (error) {
    if (process.env.npm_lifecycle_event !== 'prepare' || process.env.CI) throw error;
    needs[engine] = "Cargo's error above put right, then `npm run build`";
  }
}

const addon = await ifPossible('native', () => compiled('native', buildAddon));
const modules = await ifPossible('wasm', async () => {
  /** @type {Record<string, Buffer>} */
  const built = {};
  for (const family of FAMILIES) built[family] = await compiled(family, () => buildWasm(family));
  return built;
});

if (parts.length === 0) rmSync(dist, { recursive: true, force: true });
for (const host of Object.keys(HOSTS).filter(isWanted)) await bundle(dist, host, modules ?? {});
if (addon) writeAddon(dist, `${process.platform}-${process.arch}`, addon);
if (isWanted('types')) buildTypes(dist);
if (parts.length === 0) writeNotices(dist, { hasRust: Boolean(addon || modules) });

const engines = Object.entries(needs);
const built = engines.filter(([, need]) => !need).map(([name]) => name);
const left = engines.filter(([, need]) => need).map(([name, need]) => `; ${name} needs ${need}`);
// Not on standard output, which belongs to `npm pack --json`.
console.error(`fleetcipher: built the engines ${built.join(', ')}${left.join('')}`);
