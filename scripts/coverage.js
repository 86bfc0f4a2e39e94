// Runs the tests, and reports what they reach of src/: as a table, and in target/coverage/index.html.
//
//   npm run coverage -- [what `npm test` takes]
//
// V8 counts in the bundles, and their source maps lead back. Code that no bundle holds, or that only
// a browser runs, is therefore not reached.

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dist, root, target } from './build/paths.js';
import { installIn } from './support/run.js';

installIn('test/coverage');
const load = createRequire(join(root, 'test', 'coverage', 'package.json'));
const { CoverageReport } = load('monocart-coverage-reports');

const counts = join(target, 'coverage-counts');
rmSync(counts, { recursive: true, force: true });
const { status } = spawnSync(process.execPath, ['scripts/test.js', ...process.argv.slice(2)], {
  cwd: root,
  env: { ...process.env, NODE_V8_COVERAGE: counts },
  stdio: 'inherit',
});

// Some tests kill a process or limit the size of its files, which cuts its counts short.
for (const file of readdirSync(counts).map((name) => join(counts, name))) {
  try {
    JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    rmSync(file);
  }
}

/** @param {{ url: string }} script */
const isMappedBundle = ({ url }) =>
  url.startsWith(pathToFileURL(dist).href) && existsSync(new URL(`${url}.map`));

await new CoverageReport({
  name: 'fleetcipher',
  baseDir: root,
  dataDir: counts,
  outputDir: join(target, 'coverage'),
  reports: ['v8', 'json', ['console-details', { metrics: ['lines', 'branches', 'functions'] }]],
  entryFilter: isMappedBundle,
  sourceFilter: (/** @type {string} */ path) => path.startsWith('src/'),
}).generate();
rmSync(counts, { recursive: true });
process.exitCode = status ?? 1;
