// Imports point down the layers of docs/architecture.md, and never come back to where they began.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { test } from 'node:test';
import { manifest } from '../../../scripts/build/paths.js';

const source = new URL('../../../src/', import.meta.url);

/** From the bottom up. An entry point is a file directly in src/. */
const LAYERS = [
  'base',
  'portable',
  'engine/backends',
  'engine/kernels',
  'engine',
  'engine/async',
  'modes',
  'api',
  'compat/noble',
  'entry',
  'formats',
  'top',
  'compat',
  'cli',
];

/** The entry points that stand on formats/. */
const TOP = ['stream', 'node-stream', 'age', 'file', 'keyring', 'password', 'secretstream'];

function layerOf(path) {
  // The kernels of the js engine use the frame too.
  if (path === 'engine/abi.ts') return LAYERS.indexOf('base');
  // The back ends ask the host, and a kernel is one kind of an operation's algorithm.
  if (['engine/host.ts', 'engine/operation.ts'].includes(path))
    return LAYERS.indexOf('engine/backends');
  if (!path.includes('/')) return LAYERS.indexOf(TOP.includes(path.slice(0, -3)) ? 'top' : 'entry');
  const layer = [2, 1].map((depth) => path.split('/', depth).join('/'));
  const index = LAYERS.indexOf(layer.find((name) => LAYERS.includes(name)));
  assert.ok(index >= 0, `${path} is in no layer`);
  return index;
}

/** The source files that a specifier stands for, on any host. */
function resolve(path, specifier) {
  if (specifier.startsWith('.')) {
    return [posix.join(posix.dirname(path), specifier).replace(/\.js$/, '.ts')];
  }
  // What the build supplies under this name imports the wasm back end.
  if (specifier.startsWith('#wasm/')) return ['engine/backends/wasm.ts'];
  return Object.values(manifest.imports[specifier]).map((file) => file.slice('./src/'.length));
}

/** What each file imports, types included. */
function graphOf(texts) {
  const importsOf = (path, text) =>
    [...text.matchAll(/(?:from |import ?\(?)'([.#][^']*)'/g)].flatMap(([, it]) =>
      resolve(path, it),
    );
  return new Map(Object.entries(texts).map(([path, text]) => [path, importsOf(path, text)]));
}

function upwardImports(graph) {
  return [...graph].flatMap(([path, targets]) =>
    targets.filter((it) => layerOf(it) > layerOf(path)).map((it) => `${path} imports ${it}`),
  );
}

function cyclesIn(graph) {
  const [cycles, seen] = [[], new Set()];
  function visit(path, trail) {
    if (trail.includes(path)) cycles.push([...trail.slice(trail.indexOf(path)), path].join(' > '));
    if (seen.has(path)) return;
    seen.add(path);
    for (const target of graph.get(path) ?? []) visit(target, [...trail, path]);
  }
  for (const path of graph.keys()) visit(path, []);
  return cycles;
}

const files = readdirSync(source, { recursive: true })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => path.replaceAll('\\', '/'));
const graph = graphOf(
  Object.fromEntries(files.map((path) => [path, readFileSync(new URL(path, source), 'utf8')])),
);

test('no file imports from a layer above its own', () => {
  assert.ok(files.length > 0);
  assert.deepEqual(upwardImports(graph), []);
});

test('no imports form a cycle', () => assert.deepEqual(cyclesIn(graph), []));

test('control: an import that points up is caught', () => {
  const faulty = graphOf({
    'engine/a.ts': "import { b } from '../api/b.js';",
    'api/a.ts': "await import('../chacha.js')",
  });
  assert.deepEqual(upwardImports(faulty), [
    'engine/a.ts imports api/b.ts',
    'api/a.ts imports chacha.ts',
  ]);
});

test('control: a cycle through a # import is caught', () => {
  const faulty = graphOf({
    'engine/backends/a.ts': "import wasm from '#wasm/aes';",
    'engine/backends/wasm.ts': "import type { A } from './a.js';",
  });
  assert.equal(cyclesIn(faulty).length, 1);
});
