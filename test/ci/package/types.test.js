// The tarball's contents, its `exports` and its types.

import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { entryPoints, NODE_ONLY } from '../../../scripts/build/bundle.js';
import { root } from '../../../scripts/build/paths.js';
import { tsc } from '../../../scripts/build/types.js';
import { SYSTEMS } from '../../../scripts/release/addons.js';
import { releaseTarball, run } from '../../support/package.js';
import { installApp, toolPath } from './support/app.js';
import { assertContents } from './support/contents.js';

const tarball = releaseTarball();
const cwd = installApp();
const installed = join(cwd, 'node_modules', 'fleetcipher');
const node = (...args) => run(process.execPath, args, { cwd }).stdout;
const subpaths = entryPoints().flatMap((entry) => [entry, `${entry}.js`]);
const specifiers = ['fleetcipher', ...subpaths.map((subpath) => `fleetcipher/${subpath}`)];

test('the tarball has every addon, and nothing that runs on install', () => {
  const manifest = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  assert.equal(manifest.scripts, undefined);
  assert.deepEqual(Object.keys(manifest.dependencies), ['@noble/hashes']);
  const files = readdirSync(installed, { recursive: true });
  assert.ok(!files.includes('binding.gyp'));
  assert.deepEqual(
    files.filter((file) => file.endsWith('.node')).sort(),
    Object.keys(SYSTEMS)
      .map((system) => `dist/node/fleetcipher-${system}.node`)
      .sort(),
  );
});

test('it has the manual and source maps', () => assertContents(cwd));

test('every subpath has the same exports by import and by require', () => {
  const script = `
    for (const specifier of ${JSON.stringify(specifiers)}) {
      import(specifier).then((module) => {
        assert.deepEqual(Object.keys(require(specifier)).sort(), Object.keys(module), specifier);
        console.log(Object.keys(module).length > 0);
      });
    }`;
  const lines = node('--no-experimental-require-module', '--input-type=commonjs', '-e', script);
  assert.equal(lines, 'true\n'.repeat(specifiers.length));
});

test('no other file is a subpath', () => {
  const { resolve } = createRequire(join(cwd, 'main.cjs'));
  const files = readdirSync(join(installed, 'dist', 'node')).filter((file) => /\.c?js$/.test(file));
  const others = files
    .map((file) => file.replace(/\.c?js$/, ''))
    .filter((name) => !subpaths.includes(name));
  assert.ok(others.length > 0);
  for (const name of others.flatMap((name) => [name, `${name}.js`])) {
    assert.throws(() => resolve(`fleetcipher/${name}`), { code: 'ERR_PACKAGE_PATH_NOT_EXPORTED' });
  }
});

test('the command is installed', () => {
  assert.match(run(join(cwd, 'node_modules', '.bin', 'fleetcipher'), ['info']).stdout, /native/);
});

test('publint finds nothing', () => {
  assert.match(node(toolPath('.bin/publint'), 'run', '--strict', tarball), /All good/);
});

test('are-the-types-wrong finds nothing', () => {
  const entries = ['.', ...subpaths.map((subpath) => `./${subpath}`)];
  const args = [tarball, '--no-definitely-typed', '--entrypoints', ...entries];
  assert.match(node(toolPath('.bin/attw'), ...args), /No problems found/);
});

/** Re-exports from our subpaths every type that noble 1.3 and 2.5 name in theirs. */
function nobleTypeNames() {
  const lines = new Set();
  for (const noble of ['noble-1', '@noble/ciphers']) {
    for (const entry of entryPoints()) {
      const file = join(root, 'test', 'oracles', 'node_modules', noble, `${entry}.d.ts`);
      if (!existsSync(file)) continue;
      for (const name of readFileSync(file, 'utf8').match(
        /(?<=^export (?:type|interface) )\w+/gm,
      ) ?? []) {
        lines.add(`export type { ${name} as ${entry}_${name} } from 'fleetcipher/${entry}';\n`);
      }
    }
  }
  assert.ok(lines.size > 20);
  return [...lines].join('');
}

const usage = readFileSync(join(cwd, 'usage.ts'), 'utf8') + nobleTypeNames();
const imports = (list) =>
  list.map((specifier, i) => `export * as m${i} from '${specifier}';\n`).join('');
// Only the subpaths for Node may need its types.
const portable = specifiers.filter((it) => !NODE_ONLY.some((name) => it.includes(`/${name}`)));
for (const extension of ['ts', 'cts']) {
  writeFileSync(join(cwd, `all.${extension}`), usage + imports(specifiers));
}
writeFileSync(join(cwd, 'portable.ts'), usage + imports(portable));

const NODE = {
  types: ['node'],
  typeRoots: [join(root, 'node_modules', '@types')],
  lib: ['es2022'],
};
const WEB = { types: [], lib: ['es2020', 'dom'] };
const PROJECTS = {
  nodenext: [{ ...NODE, module: 'nodenext' }, 'all.ts', 'all.cts'],
  bundler: [{ ...WEB, module: 'esnext', moduleResolution: 'bundler' }, 'portable.ts'],
  node10: [{ ...WEB, module: 'commonjs', moduleResolution: 'node10' }, 'portable.ts'],
};
const COMPILERS = [
  ['5.4', toolPath('typescript-5.4/bin/tsc'), ['nodenext', 'bundler', 'node10']],
  ['5.9', toolPath('typescript-5.9/bin/tsc'), ['nodenext', 'bundler']],
  ['7', tsc, ['nodenext', 'bundler']],
];
for (const [version, compiler, projects] of COMPILERS) {
  for (const project of projects) {
    test(`TypeScript ${version} with ${project} resolution`, () => {
      const [options, ...files] = PROJECTS[project];
      const strict = { strict: true, declaration: true, skipDefaultLibCheck: true };
      const compilerOptions = { ...options, ...strict, target: 'es2020', outDir: 'out' };
      writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
      assert.equal(node(compiler), '');
    });
  }
}
