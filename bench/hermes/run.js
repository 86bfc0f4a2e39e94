// The native and js engines beside noble on Hermes, built as a React Native application is for release.

import { cpSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { root, target } from '../../scripts/build/paths.js';
import { writeAndroidLibrary } from '../../scripts/release/mobile.js';
import { installIn } from '../../scripts/support/run.js';
import { bundle, linkModules, runBytecode } from '../../test/support/hermes.js';
import { describe, missesFloor } from '../report.js';

const USAGE = `Usage: node bench/hermes/run.js [options]     (on Linux x64, after .ci/setup/{rust,hermes}.sh)

  --match REGEXP  only the rows whose names match
  --floors        only the rows that have a floor
  --json FILE     also write the results there`;

const { values: options } = parseArgs({
  options: {
    match: { type: 'string', default: '' },
    floors: { type: 'boolean' },
    json: { type: 'string' },
    help: { type: 'boolean' },
  },
});
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}

installIn('bench/peers');
console.log('The module is compiled first, and each engine reports at its end.');
const contents = join(target, 'hermes-bench');
cpSync(join(root, 'packages', 'react-native'), contents, { recursive: true });
await writeAndroidLibrary(contents, 'x86_64');
const bytecode = await bundle(new URL('app.js', import.meta.url));
const input = { match: options.match, floorsOnly: options.floors };

const machine = { cpu: `${cpus()[0].model}, ${availableParallelism()} cores`, runtime: '' };
/** @type {import('../report.js').Result[]} */
const results = [];
for (const [engine, modules] of Object.entries({
  native: linkModules(contents, 'x64'),
  js: undefined,
})) {
  const report = JSON.parse(runBytecode(bytecode, { input, modules }));
  if (report.error) throw new Error(`On Hermes: ${report.error}`);
  if (report.engine !== engine) throw new Error(`Hermes ran on ${report.engine}, not ${engine}`);
  machine.runtime = `Hermes ${report.version}`;
  console.log(`\n${machine.cpu}; ${machine.runtime}; ${engine}`);
  for (const result of report.results) console.log(`  ${describe(result)}`);
  results.push(...report.results);
}

const floors = results.filter(({ floor }) => floor !== undefined);
console.log(
  `\n${floors.length - floors.filter(missesFloor).length} of ${floors.length} floors met`,
);
if (options.json) writeFileSync(options.json, `${JSON.stringify({ ...machine, results })}\n`);
