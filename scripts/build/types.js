import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dist, root } from './paths.js';

export const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');

/** Writes the declarations, and a copy of each for CommonJS. */
export function buildTypes() {
  execFileSync(process.execPath, [tsc, '--noCheck'], { cwd: root, stdio: ['ignore', 2, 2] });
  const folder = join(dist, 'types');
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.d.ts')) continue;
    const text = readFileSync(join(folder, file), 'utf8');
    const forCommonJs = text.replace(/(['"]\.[^'"]*)\.js(['"])/g, '$1.cjs$2');
    writeFileSync(join(folder, file.replace(/\.ts$/, '.cts')), forCommonJs);
  }
}
