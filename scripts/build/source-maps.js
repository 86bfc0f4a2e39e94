// The package holds src/, so its source maps point there, and do not each repeat the text.

import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { root } from './paths.js';

/** @param {string} from @param {string} to */
const urlOf = (from, to) => relative(from, to).replaceAll('\\', '/');

/**
 * Rewrites a map to name its sources as they lie in the package, wherever that is being built.
 * Only the text of dependencies stays in it.
 *
 * @param {string} file the map @param {string} dist the folder of the package that holds it
 */
export function relocateMap(file, dist) {
  /** @type {{ sources: string[], sourcesContent: (string | null)[] }} */
  const map = JSON.parse(readFileSync(file, 'utf8'));
  for (const [i, source] of map.sources.entries()) {
    const path = urlOf(root, resolve(dirname(file), source)).replace(/^.*(?=node_modules\/)/, '');
    map.sources[i] = urlOf(dirname(file), join(dist, '..', path));
    if (path.startsWith('src/')) map.sourcesContent[i] = null;
  }
  writeFileSync(file, JSON.stringify(map));
}
