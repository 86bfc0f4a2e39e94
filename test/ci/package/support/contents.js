// What the package holds beside its code, however it was made.

import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { run } from '../../../support/package.js';

/** @param app a project that has installed the package */
export function assertContents(app) {
  const folder = join(app, 'node_modules', 'fleetcipher');
  const files = readdirSync(folder, { recursive: true });
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const missing = (file, paths) =>
    paths
      .filter((path) => !existsSync(join(folder, dirname(file), path)))
      .map((path) => `${file}: ${path}`);

  const linksIn = (page) => read(page).match(/(?<=\]\()(?!\w+:)[^)#\s]+/g) ?? [];
  const pages = files.filter((file) => file.endsWith('.md'));
  const deadLinks = pages.flatMap((page) => missing(page, linksIn(page)));
  assert.deepEqual([...missing('.', ['README.md', 'CHANGELOG.md']), ...deadLinks], []);

  const maps = files.filter((file) => file.endsWith('.map'));
  const lostSources = maps.flatMap((map) => {
    const { sources, sourcesContent } = JSON.parse(read(map));
    const withoutText = sources.filter((_, i) => !sourcesContent[i]);
    return missing(map, withoutText);
  });
  assert.deepEqual(lostSources, []);

  for (const loaded of ["import('fleetcipher')", "Promise.resolve(require('fleetcipher'))"]) {
    const script = `${loaded}.then(({ open }) => open()).catch((error) => console.log(error.stack))`;
    const args = ['--enable-source-maps', '--input-type=commonjs', '-e', script];
    assert.match(run(process.execPath, args, { cwd: app }).stdout, /fleetcipher\/src\/.*\.ts:\d+/);
  }
}
