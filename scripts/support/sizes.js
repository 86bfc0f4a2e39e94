// What the package adds to an application's bundle: from dist/, by esbuild, minified and gzipped.

import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { root } from '../build/paths.js';

const ONE_CIPHER = "export { xchacha20poly1305 } from 'fleetcipher/chacha';";
const EVERY_CIPHER = ['chacha', 'salsa', 'aes', 'aegis', 'ff1']
  .map((subpath) => `export * from 'fleetcipher/${subpath}';`)
  .join('\n');

/** Each with the most that it may be, and what it should become, in KB of 1,024 bytes. */
export const BUNDLES = [
  { name: 'xchacha20poly1305, js engine', code: ONE_CIPHER, isPure: true, floor: 10, goal: 4 },
  { name: 'xchacha20poly1305, browsers', code: ONE_CIPHER, isPure: false, floor: 18, goal: 9 },
  { name: 'every cipher, js engine', code: EVERY_CIPHER, isPure: true, floor: 32, goal: 16 },
];

/** @param {{ code: string, isPure: boolean }} bundle @param {boolean} minify */
export function bundled({ code, isPure }, minify) {
  const { outputFiles } = buildSync({
    stdin: { contents: code, resolveDir: root },
    conditions: isPure ? ['fleetcipher-pure'] : [],
    platform: 'browser',
    format: 'esm',
    bundle: true,
    minify,
    write: false,
  });
  return outputFiles[0].text;
}

/** @param {{ code: string, isPure: boolean }} bundle */
export function kilobytes(bundle) {
  return gzipSync(bundled(bundle, true), { level: 9 }).length / 1024;
}

/** @returns {import('../../bench/report.js').Figure[]} */
export function bundleSizes() {
  return BUNDLES.map((bundle) => {
    const { name, floor, goal } = bundle;
    return { name: `bundle of ${name}`, value: kilobytes(bundle), unit: 'KB', floor, goal };
  });
}
