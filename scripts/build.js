// Builds into dist/ as many engines as this machine can, and says what the others need.
//
//   node scripts/build.js [PART...]
//
// A part is `native`, a WebAssembly family, a kind of host, or `types`. Naming some, as in
// `native aes node`, rebuilds those alone.

import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle, HOSTS } from './build/bundle.js';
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
/** @param {string} part */
const isWanted = (part) => parts.length === 0 || parts.includes(part);

/** @param {string} name @param {() => Buffer} build @returns {string} the path of the result */
function compiled(name, build) {
  const path = join(target, 'parts', name);
  mkdirSync(join(target, 'parts'), { recursive: true });
  if (isWanted(name) || !existsSync(path)) writeFileSync(path, build());
  return path;
}

const rust = missingRust();
const needs = { native: rust, wasm: rust ?? missingTarget(WASM_TARGET), js: undefined };

const addon = needs.native ? undefined : compiled('native', buildAddon);
/** @type {Record<string, Buffer>} */
const modules = {};
for (const family of needs.wasm ? [] : FAMILIES) {
  modules[family] = readFileSync(compiled(family, () => buildWasm(family)));
}

if (parts.length === 0) rmSync(dist, { recursive: true, force: true });
for (const host of Object.keys(HOSTS).filter(isWanted)) await bundle(host, modules);
if (addon) {
  copyFileSync(addon, join(dist, 'node', `fleetcipher-${process.platform}-${process.arch}.node`));
}
if (isWanted('types')) buildTypes();

const engines = Object.entries(needs);
const built = engines.filter(([, need]) => !need).map(([name]) => name);
const left = engines.filter(([, need]) => need).map(([name, need]) => `; ${name} needs ${need}`);
// Not on standard output, which belongs to `npm pack --json`.
console.error(`fleetcipher: built the engines ${built.join(', ')}${left.join('')}`);
