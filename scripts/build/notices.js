// Collects the licences of the code by others that the built files contain.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from './paths.js';

/** @param {string} command */
function cargo(command) {
  const args = [...command.split(' '), '--quiet', '--locked'];
  return execFileSync('cargo', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 26 });
}

/** @returns {[name: string, folder: string][]} the crates that end up in the addon, on any system */
function crates() {
  const tree = 'tree -p fleetcipher-node --edges normal,no-proc-macro --target all --prefix none';
  const linked = new Set(cargo(tree).match(/^\S+ \S+/gm));
  /** @type {{ name: string, version: string, source: ?string, manifest_path: string }[]} */
  const packages = JSON.parse(cargo('metadata --format-version 1')).packages;
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map(({ name, manifest_path }) => [`The Rust crate ${name}`, dirname(manifest_path)]);
}

/** The CommonJS builds take in the first, every build the second, and the command all. */
const BUNDLED = ['@noble/hashes', '@exodus/bytes', 'cli-progress', 'filesize'];

/** @returns {[name: string, folder: string][]} those, and what they depend on */
function npmPackages() {
  /** @param {string} name */
  const folderOf = (name) => join(root, 'node_modules', name);
  const names = new Set(BUNDLED);
  for (const name of names) {
    const { dependencies } = JSON.parse(readFileSync(join(folderOf(name), 'package.json'), 'utf8'));
    for (const dependency of Object.keys(dependencies ?? {})) names.add(dependency);
  }
  return [...names].map((name) => [`The npm package ${name}`, folderOf(name)]);
}

/** The MIT licence where there is a choice. @param {string} folder */
function licenceIn(folder) {
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  const file = files.find((name) => name.includes('MIT')) ?? files[0];
  if (!file) throw new Error(`${folder} has no licence file`);
  return readFileSync(join(folder, file), 'utf8').trim();
}

/** @param {string} dist @param {{ hasRust: boolean, hasJavaScript?: boolean }} contents */
export function writeNotices(dist, { hasRust, hasJavaScript = true }) {
  const notices = [...(hasJavaScript ? npmPackages() : []), ...(hasRust ? crates() : [])].map(
    ([name, folder]) => `${name}\n${'='.repeat(name.length)}\n\n${licenceIn(folder)}\n`,
  );
  writeFileSync(join(dist, 'NOTICES.txt'), notices.join('\n'));
}
