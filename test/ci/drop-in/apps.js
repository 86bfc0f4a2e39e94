import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { run, temporaryFolder } from '../../support/package.js';

/**
 * A copy of ./apps, installed as its lock file says. Given a tarball, it then does what
 * docs/migrating.md tells users to do.
 *
 * @param {string} [tarball] @returns {string} the folder
 */
export function installApps(tarball) {
  const cwd = temporaryFolder();
  const filter = (path) => basename(path) !== 'node_modules';
  cpSync(new URL('apps', import.meta.url), cwd, { recursive: true, filter });
  if (tarball) {
    const file = join(cwd, 'package.json');
    const overrides = { '@noble/ciphers': `file:${tarball}` };
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), overrides }));
  }
  run('npm', ['install', '--prefer-offline', '--ignore-scripts'], { cwd });
  return cwd;
}
