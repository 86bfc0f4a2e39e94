// Runs every `js` block of the manual as a module of its own, and follows every link.

import assert from 'node:assert/strict';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../../scripts/build/paths.js';

const folder = mkdtempSync(join(tmpdir(), 'fleetcipher-docs-'));
mkdirSync(join(folder, 'node_modules'));
symlinkSync(root, join(folder, 'node_modules', 'fleetcipher'), 'junction');
process.chdir(folder);
after(() => {
  process.chdir(root);
  rmSync(folder, { recursive: true });
});

let examples = 0;
function runExample(code) {
  const path = join(folder, `example-${examples++}.mjs`);
  writeFileSync(path, code);
  return import(pathToFileURL(path));
}

const pages = readdirSync(join(root, 'docs'), { recursive: true })
  .filter((file) => file.endsWith('.md'))
  .map((file) => join('docs', file));

for (const page of ['README.md', ...pages]) {
  const markdown = readFileSync(join(root, page), 'utf8');
  for (const { index, 1: code } of markdown.matchAll(/^```js\n(.*?)^```/gms)) {
    // test/ci/application/recipes.test.js runs these, on a database.
    if (code.includes("from 'drizzle-orm'")) continue;
    const line = markdown.slice(0, index).split('\n').length;
    test(`the example at ${page}:${line} runs`, () => assert.doesNotReject(runExample(code)));
  }
  test(`the links of ${page} lead to files`, () => {
    const prose = markdown.replace(/^```.*?^```/gms, '');
    const targets = [...prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    assert.deepEqual(
      targets.filter((target) => !existsSync(join(root, dirname(page), target))),
      [],
    );
  });
}

test('a broken example is caught', async () => {
  await assert.rejects(runExample("import { seal } from 'fleetcipher'; seal(1, 2);"), TypeError);
});
