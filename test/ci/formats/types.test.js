import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { dist } from '../../../scripts/build/paths.js';
import { tsc } from '../../../scripts/build/types.js';
import { run, temporaryFolder } from '../../support/package.js';

const runners = fileURLToPath(new URL('runners', import.meta.url));

for (const lib of [['es2022'], ['es2022', 'dom', 'dom.asynciterable']]) {
  test(`pipeline takes the streams under Node 24's types, with ${lib}`, () => {
    const cwd = temporaryFolder();
    const compilerOptions = {
      lib,
      strict: true,
      noEmit: true,
      module: 'nodenext',
      types: ['node'],
      typeRoots: [join(runners, 'node_modules', '@types')],
      paths: { 'fleetcipher/*': [join(dist, 'types', '*.d.ts')] },
    };
    const files = [join(runners, 'pipeline.mts')];
    writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
    assert.equal(run(process.execPath, [tsc], { cwd }).stdout, '');
  });
}
