// A stamp is a file beside a built one that holds the digest of what it was built from. It goes by
// contents, not times, so that it stays true in a copy and after a change of branch.

import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.js';

/** @param {string} path from the root @returns {string[]} that file, or all in that folder */
function filesAt(path) {
  if (!existsSync(join(root, path))) return [];
  if (!statSync(join(root, path)).isDirectory()) return [path];
  const names = readdirSync(join(root, path)).sort();
  return names.flatMap((name) => filesAt(`${path}/${name}`));
}

/**
 * @param {string[]} paths files and folders, from the root
 * @param {(string | Buffer)[]} [others] whatever else the result depends on
 */
export function digestOf(paths, others = []) {
  const hash = createHash('sha256');
  const files = paths.flatMap(filesAt).flatMap((file) => [file, readFileSync(join(root, file))]);
  for (const part of [...files, ...others]) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex');
}

/** @param {string} stamp its path @param {string} digest */
export function isCurrent(stamp, digest) {
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === digest;
}
