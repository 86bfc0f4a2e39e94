// Running other programs, for the scripts.

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../build/paths.js';

/**
 * Runs a program in the project's root, and ends this process if it fails.
 *
 * @param {string} command @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (status === 0) return;
  console.error(`failed: ${command} ${args.join(' ')}${error ? ` (${error.message})` : ''}`);
  process.exit(status ?? 1);
}

/**
 * Installs the dependencies of a folder that has a package.json of its own, unless they are there.
 *
 * @param {string} folder
 */
export function installIn(folder) {
  const cwd = join(root, folder);
  /** @param {string} path */
  const read = (path) => JSON.parse(readFileSync(join(cwd, path), 'utf8'));
  const isInstalled = Object.keys(read('package.json').devDependencies).every((name) =>
    existsSync(join(cwd, 'node_modules', name)),
  );
  if (isInstalled) return;
  run('npm', ['ci'], { cwd, shell: process.platform === 'win32' });
}

/** With these, Bun and Deno ask no server for updates, and report nothing to one. */
export const OFFLINE = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };
