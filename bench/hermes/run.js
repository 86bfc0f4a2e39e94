// The js engine beside noble on Hermes, both built as a React Native app is for release.

import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { installIn } from '../../scripts/support/run.js';
import { runOnHermes } from '../../test/support/hermes.js';
import { describe, missesFloor } from '../report.js';

const USAGE = `Usage: node bench/hermes/run.js [options]     (on Linux x64)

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
installIn('test/hermes');
console.log('The results come all at once, in a minute or so.');
const input = { match: options.match, floorsOnly: options.floors };
/** @type {{ error?: string, version: string, results: import('../report.js').Result[] }} */
const { error, version, results } = JSON.parse(
  await runOnHermes(new URL('app.js', import.meta.url), input),
);
if (error) throw new Error(`On Hermes: ${error}`);

const machine = {
  cpu: `${cpus()[0].model}, ${availableParallelism()} cores`,
  runtime: `Hermes ${version}`,
};
console.log(`${machine.cpu}; ${machine.runtime}\n`);
for (const result of results) console.log(`  ${describe(result)}`);

const floors = results.filter(({ floor }) => floor !== undefined);
console.log(
  `\n${floors.length - floors.filter(missesFloor).length} of ${floors.length} floors met`,
);
if (options.json) writeFileSync(options.json, `${JSON.stringify({ ...machine, results })}\n`);
