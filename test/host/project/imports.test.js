// Imports point down the layers of docs/architecture.md.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { test } from 'node:test';

const source = new URL('../../../src/', import.meta.url);

/** From the bottom up. An entry point is a file directly in src/. */
const LAYERS = [
  'base',
  'portable',
  'engine',
  'modes',
  'api',
  'entry',
  'formats',
  'top',
  'compat',
  'cli',
];

/** The entry points that stand on formats/. */
const TOP = ['stream', 'age', 'file'];

function layerOf(path) {
  // The kernels of the js engine use the frame too.
  if (path.startsWith('engine/abi.')) return LAYERS.indexOf('base');
  const [first, ...rest] = path.replace(/\.[jt]s$/, '').split('/');
  const layer = rest.length > 0 ? first : TOP.includes(first) ? 'top' : 'entry';
  assert.ok(LAYERS.includes(layer), `${path} is in no layer`);
  return LAYERS.indexOf(layer);
}

function upwardImports(path, text) {
  return [...text.matchAll(/(?:from |import ?\(?)'(\.[^']*)'/g)]
    .map(([, specifier]) => posix.join(posix.dirname(path), specifier))
    .filter((target) => layerOf(target) > layerOf(path))
    .map((target) => `${path} imports ${target}`);
}

test('no file imports from a layer above its own', () => {
  const files = readdirSync(source, { recursive: true })
    .filter((path) => path.endsWith('.ts'))
    .map((path) => path.replaceAll('\\', '/'));
  assert.ok(files.length > 0);
  assert.deepEqual(
    files.flatMap((path) => upwardImports(path, readFileSync(new URL(path, source), 'utf8'))),
    [],
  );
});

test('the check catches an import that points up', () => {
  assert.deepEqual(upwardImports('engine/a.ts', "import { b } from '../api/b.js';"), [
    'engine/a.ts imports api/b.js',
  ]);
  assert.equal(upwardImports('api/a.ts', "await import('../chacha.js')").length, 1);
});
