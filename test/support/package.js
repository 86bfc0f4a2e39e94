// For the tests that use the package as others do: from its tarball, outside the checkout.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { reactNativeTarball, root, tarball, target } from '../../scripts/build/paths.js';
import { offlineEnv } from '../runtimes/index.js';

const { FLEETCIPHER_ENGINE, FLEETCIPHER_ISA, NODE_TEST_CONTEXT, ...inherited } = offlineEnv;

/** Runs a program to its end with no engine forced. It must succeed. */
export function run(program, args, { env, ...options } = {}) {
  const { status, signal, error, stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
    timeout: 900_000,
    stdio: ['ignore', 'pipe', 'pipe'],
    ...options,
    env: { ...inherited, ...env },
  });
  const ending = error ?? signal ?? status;
  assert.equal(
    status,
    0,
    `${program} ${args.join(' ')}: ${ending}\n${stdout?.slice(-3000)}${stderr}`,
  );
  return { stdout, stderr };
}

const folders = [];
process.on('exit', () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder, which is removed when the process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'fleetcipher-'));
  folders.push(folder);
  return folder;
}

/** The checkout's files that git does not ignore, committed or not. */
export function sourceFiles(...paths) {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', ...paths];
  const files = execFileSync('git', args, { cwd: root, encoding: 'utf8' }).split('\0');
  return files.filter((file) => file && existsSync(join(root, file)));
}

/** Has a release script make `file`, unless it is current. Test files that run at once share it. */
function builtOnce(script, file) {
  const hash = createHash('sha256');
  for (const file of sourceFiles(
    'src',
    'crates',
    'packages',
    'scripts',
    'package.json',
    'Cargo.*',
  )) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  // A release build empties this folder, so the stamp cannot outlive its tarball.
  const stamp = join(dirname(file), hash.digest('hex'));
  const command = '[ -e "$1" ] || { "$0" "$2" && touch "$1"; }';
  mkdirSync(target, { recursive: true });
  run('flock', [`${dirname(file)}.lock`, 'sh', '-c', command, process.execPath, stamp, script], {
    cwd: root,
  });
  return file;
}

/** The path of the tarball that `FLEETCIPHER_TARBALL` names, or else of a release of the checkout. */
export function releaseTarball() {
  const named = process.env.FLEETCIPHER_TARBALL;
  return named ? resolve(named) : builtOnce('scripts/release.js', tarball);
}

/** The same for fleetcipher-react-native. */
export const mobileTarball = () => builtOnce('scripts/release/react-native.js', reactNativeTarball);

/** A new project that has installed `specifier`. */
export function projectWith(specifier, options) {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, 'package.json'), '{ "private": true, "type": "module" }');
  run('npm', ['install', '--prefer-offline', specifier], { cwd, ...options });
  return cwd;
}
