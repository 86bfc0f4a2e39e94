// Makes a release here, and another from nothing in a clone of the last commit, and compares them.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../build/paths.js';

/** @param {string} cwd @returns {string} the tarball's SHA-256 */
function releaseIn(cwd) {
  const line = execFileSync(process.execPath, ['scripts/release.js'], { cwd, encoding: 'utf8' });
  process.stdout.write(line);
  return line.split(' ')[0];
}

const clone = mkdtempSync(join(tmpdir(), 'fleetcipher-reproduce-'));
execFileSync('git', ['clone', '--quiet', root, clone]);
execFileSync('npm', ['ci', '--silent', '--ignore-scripts'], { cwd: clone });

if (releaseIn(root) === releaseIn(clone)) {
  rmSync(clone, { recursive: true });
  console.log('The two builds gave the same bytes.');
} else {
  console.log('The builds differ. Is everything committed? Compare their target/package/contents.');
  process.exitCode = 1;
}
