// Builds into dist/ as many engines as this machine can, and says what the others need.
//
//   node scripts/build.js [PART...]
//
// With no part, it rebuilds whatever its sources have outdated. A part is `native`, a WebAssembly
// family, a kind of host, or `types`. Naming some, as in `native aes node`, rebuilds those alone.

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
import { completeToolchain } from './build/rustup.js';
import { digestOf, isCurrent } from './build/stamps.js';
import { buildTypes } from './build/types.js';

const parts = process.argv.slice(2);
const PARTS = ['native', ...FAMILIES, ...Object.keys(HOSTS), 'types'];
const unknown = parts.find((part) => !PARTS.includes(part));
if (unknown) {
  console.error(`fleetcipher: ${unknown} is not one of the parts: ${PARTS.join(' ')}`);
  process.exit(2);
}
const isWhole = parts.length === 0;
/** @param {string} part */
const isWanted = (part) => isWhole || parts.includes(part);

const system = `${process.platform}-${process.arch}`;
const RUST_SCRIPTS = ['rust', 'stack', 'call-graph', 'stack-growth'].map(
  (name) => `scripts/build/${name}.js`,
);
const rustDigest = digestOf(['crates', 'Cargo.toml', 'Cargo.lock', ...RUST_SCRIPTS], [system]);

/** @param {string} name @param {() => Promise<Buffer>} build @returns {Promise<Buffer>} */
async function compiled(name, build) {
  const path = join(target, 'parts', name);
  const stamp = `${path}.stamp`;
  const isDue = isWhole ? !isCurrent(stamp, rustDigest) : parts.includes(name);
  if (isDue || !existsSync(path)) {
    mkdirSync(join(target, 'parts'), { recursive: true });
    rmSync(stamp, { force: true });
    writeFileSync(path, await build());
    writeFileSync(stamp, rustDigest);
  }
  return readFileSync(path);
}

const isInstall = process.env.npm_lifecycle_event === 'prepare';
if (isInstall) completeToolchain();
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
    if (!isInstall || process.env.CI) throw error;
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

const stamp = join(target, 'dist.stamp');
const digest = digestOf(
  ['src', 'scripts/build', 'package.json', 'package-lock.json', 'tsconfig.json'],
  [addon ?? '', ...Object.values(modules ?? {})],
);
if (!(isWhole && existsSync(dist) && isCurrent(stamp, digest))) {
  rmSync(stamp, { force: true });
  if (isWhole) rmSync(dist, { recursive: true, force: true });
  for (const host of Object.keys(HOSTS).filter(isWanted)) await bundle(dist, host, modules ?? {});
  if (addon) writeAddon(dist, system, addon);
  if (isWanted('types')) buildTypes(dist);
  if (isWhole) {
    writeNotices(dist, { hasRust: Boolean(addon || modules) });
    mkdirSync(target, { recursive: true });
    writeFileSync(stamp, digest);
  }
}

const engines = Object.entries(needs);
const built = engines.filter(([, need]) => !need).map(([name]) => name);
const left = engines.filter(([, need]) => need).map(([name, need]) => `; ${name} needs ${need}`);
// Not on standard output, which belongs to `npm pack --json`.
console.error(`fleetcipher: built the engines ${built.join(', ')}${left.join('')}`);
