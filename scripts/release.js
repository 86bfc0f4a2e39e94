// Builds the tarball to publish, in target/package/: every engine, and the addon for every system.
// It prints the tarball's SHA-256 and path. See CONTRIBUTING.md.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle, bundleStandalone, HOSTS, writeAddon } from './build/bundle.js';
import { writeNotices } from './build/notices.js';
import { manifest, root, tarball, target } from './build/paths.js';
import { buildWasm, FAMILIES, missingRust, missingTarget, WASM_TARGET } from './build/rust.js';
import { buildTypes } from './build/types.js';
import { buildAddons } from './release/addons.js';

const need = missingRust() ?? missingTarget(WASM_TARGET);
if (need) throw new Error(`a release needs ${need}`);

// The loader refuses an addon of another version, and users would get WebAssembly in silence.
const crateVersion = readFileSync(join(root, 'Cargo.toml'), 'utf8').match(
  /^version = "(.*)"/m,
)?.[1];
if (crateVersion !== manifest.version) {
  throw new Error(`Cargo.toml has version ${crateVersion}, and package.json ${manifest.version}`);
}

const folder = join(target, 'package');
const contents = join(folder, 'contents');
const dist = join(contents, 'dist');
rmSync(folder, { recursive: true, force: true });

const addons = await buildAddons();
/** @type {Record<string, Buffer>} */
const modules = {};
for (const family of FAMILIES) modules[family] = await buildWasm(family);

for (const host of Object.keys(HOSTS)) await bundle(dist, host, modules);
for (const [system, addon] of addons) writeAddon(dist, system, addon);
const standalone = 'dist/fleetcipher.min.js';
await bundleStandalone(join(contents, standalone), modules);
buildTypes(dist);
writeNotices(dist, { hasRust: true });

// `npm pack` applies the patterns in `files` that exclude.
for (const path of ['LICENSE', 'README.md', ...manifest.files]) {
  if (path === 'dist' || !existsSync(join(root, path))) continue;
  cpSync(join(root, path), join(contents, path), { recursive: true });
}
// What is left has nothing that an install could run.
const { scripts, devDependencies, imports, ...published } = manifest;
const json = JSON.stringify({ ...published, unpkg: standalone, jsdelivr: standalone }, null, 2);
writeFileSync(join(contents, 'package.json'), `${json}\n`);

// npm gives every file the same time and owner.
execFileSync('npm', ['pack', '--silent', '--pack-destination', '..'], {
  cwd: contents,
  shell: process.platform === 'win32',
});
console.log(`${createHash('sha256').update(readFileSync(tarball)).digest('hex')}  ${tarball}`);
