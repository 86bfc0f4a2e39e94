// Writes the declarations. There is one set, as CommonJS, which both module systems can import.
// dist/types has a file for each public subpath alone, and re-exports from it.

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { entryPoints } from './bundle.js';
import { root } from './paths.js';

export const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');

const RELATIVE_IMPORT = /((?:from |import\()['"])(\.[^'"]*)\.js(['"])/g;

/** @param {string} file @param {string} text */
function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** @param {string} dist */
export function buildTypes(dist) {
  const emitted = mkdtempSync(join(tmpdir(), 'fleetcipher-types-'));
  try {
    const args = [tsc, '--noCheck', '--outDir', emitted];
    execFileSync(process.execPath, args, { cwd: root, stdio: ['ignore', 2, 2] });

    // The loop also visits what it adds, and so reaches all that a public type refers to.
    const reached = new Set(entryPoints());
    for (const module of reached) {
      const text = readFileSync(join(emitted, `${module}.d.ts`), 'utf8');
      for (const [, , path] of text.matchAll(RELATIVE_IMPORT)) {
        reached.add(posix.join(posix.dirname(module), path));
      }
      const file = join(dist, 'declarations', `${module}.d.cts`);
      write(file, text.replace(RELATIVE_IMPORT, '$1$2.cjs$3'));
    }
  } finally {
    rmSync(emitted, { recursive: true });
  }
  for (const entry of entryPoints()) {
    const path = posix.relative(posix.dirname(`types/${entry}`), `declarations/${entry}.cjs`);
    const declared = readFileSync(join(dist, 'declarations', `${entry}.d.cts`), 'utf8');
    // Beside a default export, are-the-types-wrong looks for names, and sees none in a star.
    const lists = declared.match(/(?<=^export )\{[^}]*\}(?=;)/gm) ?? [];
    const hasDefault = /^export default|as default\b/m.test(declared);
    const names = hasDefault ? ['*', '{ default }', ...lists] : ['*'];
    const text = names.map((name) => `export ${name} from '${path}';\n`).join('');
    for (const extension of ['d.ts', 'd.cts'])
      write(join(dist, 'types', `${entry}.${extension}`), text);
  }
}
