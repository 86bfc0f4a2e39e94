import { fork } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { configurations } from '../scripts/support/engines.js';
import { installIn } from '../scripts/support/run.js';
import { describe, missesFloor } from './report.js';

const SUITES = readdirSync(new URL('suites', import.meta.url))
  .filter((file) => file.endsWith('.js'))
  .map((file) => file.slice(0, -'.js'.length));

const USAGE = `Usage: npm run bench -- [options]

  --suite NAMES   some of ${SUITES.join(',')}
  --engine NAMES  some of native,wasm,js
  --isa NAME      cap the native engine's instruction set
  --match REGEXP  only the rows whose names match
  --floors        only the peers against which a row has a floor
  --json FILE     also write the results there`;

const { values: options } = parseArgs({
  options: {
    suite: { type: 'string', default: SUITES.join() },
    engine: { type: 'string', default: 'native,wasm,js' },
    isa: { type: 'string' },
    match: { type: 'string', default: '' },
    floors: { type: 'boolean' },
    json: { type: 'string' },
    help: { type: 'boolean' },
  },
});
const suites = options.suite.split(',');
if (options.help || suites.some((suite) => !SUITES.includes(suite))) {
  console.log(USAGE);
  process.exit(options.help ? 0 : 2);
}

installIn('bench/peers');
const { available, missing } = configurations();
const widest = available[0].isa;
const chosen = available.filter(({ name, isa }) => {
  if (!options.engine.split(',').includes(name)) return false;
  return name !== 'native' || (options.isa ? [options.isa] : [widest, 'avx2']).includes(isa);
});

const machine = {
  cpu: `${cpus()[0].model}, ${availableParallelism()} cores, ${widest}`,
  runtime: `Node ${process.versions.node}, OpenSSL ${process.versions.openssl}`,
};
console.log(`${machine.cpu}; ${machine.runtime}`);
if (widest !== 'avx512')
  console.log('The native floors assume AVX-512 with VAES, which is not here.');
for (const name of missing) console.log(`Left out: the ${name} engine, which is not built.`);

/** @type {import('./report.js').Result[]} */
const results = [];
for (const { name, isa, env } of chosen) {
  console.log(`\n${name}, ${isa}`);
  const isCapped = name === 'native' && isa !== widest && !options.isa;
  for (const suite of isCapped ? suites.filter((name) => name === 'chacha') : suites) {
    // A process each, so that no suite runs on code that the compiler shaped for another.
    const task = JSON.stringify({
      suite,
      match: options.match,
      floorsOnly: options.floors,
      isCapped,
    });
    const worker = fork(new URL('worker.js', import.meta.url), [task], { env });
    worker.on('message', (/** @type {import('./report.js').Result} */ result) => {
      results.push(result);
      console.log(`  ${describe(result)}`);
    });
    if (await new Promise((resolve) => worker.on('close', (code) => resolve(code !== 0)))) {
      process.exitCode = 1;
    }
  }
}

const floors = results.filter(({ floor }) => floor !== undefined);
console.log(
  `\n${floors.length - floors.filter(missesFloor).length} of ${floors.length} floors met`,
);
if (options.json) writeFileSync(options.json, `${JSON.stringify({ ...machine, results })}\n`);
