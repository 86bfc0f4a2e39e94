// Makes a release of the last commit twice, from nothing and in two folders, and compares them.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../build/paths.js';

/** @param {string} cwd @returns {string} the tarball's SHA-256 */
function releaseIn(cwd) {
  execFileSync('git', ['clone', '--quiet', root, cwd]);
  execFileSync('npm', ['ci', '--silent', '--ignore-scripts'], { cwd });
  const line = execFileSync(process.execPath, ['scripts/release.js'], { cwd, encoding: 'utf8' });
  process.stdout.write(line);
  return line.split(' ')[0];
}

const folder = mkdtempSync(join(tmpdir(), 'fleetcipher-reproduce-'));
if (releaseIn(join(folder, 'first')) === releaseIn(join(folder, 'and', 'the-second'))) {
  rmSync(folder, { recursive: true });
  console.log('The two builds gave the same bytes.');
} else {
  console.log(`The two builds differ. Compare their target/package/contents, under ${folder}.`);
  process.exitCode = 1;
}
