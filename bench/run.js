// The benchmark: `npm run bench -- --help`.

import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { configurations } from '../scripts/support/engines.js';
import { installIn, OFFLINE } from '../scripts/support/run.js';
import { executableOf, HAS_RUNTIMES, PLANS, PROGRAMS } from './hosts.js';
import { publish } from './publish/index.js';
import { describe, floorsMet } from './report.js';

/** @typedef {import('./report.js').HostResult} HostResult */

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

const SUITES = readdirSync(beside('suites')).map((file) => file.replace(/\.js$/, ''));
const HOSTS = [...Object.keys(PLANS), ...Object.keys(PROGRAMS)];

const USAGE = `Usage: npm run bench -- [options]

  --host NAMES    some of ${HOSTS.join(',')}; by default node26,node20,bun
  --suite NAMES   some of ${SUITES.join(',')}
  --engine NAMES  some of native,wasm,js
  --isa NAME      cap the native engine's instruction set
  --match REGEXP  only the rows whose names match
  --floors        only the peers against which a row has a floor
  --json FILE     also write the results there
  --publish       rewrite docs/performance.md, the chart and the README's figures. Alone it runs
                  every host. With a filter, its results replace their like in the last such run`;

const { values: options } = parseArgs({
  options: {
    host: { type: 'string' },
    suite: { type: 'string' },
    engine: { type: 'string' },
    isa: { type: 'string' },
    match: { type: 'string' },
    floors: { type: 'boolean' },
    json: { type: 'string' },
    publish: { type: 'boolean' },
    help: { type: 'boolean' },
  },
});
const isFiltered = Object.keys(options).some((name) => name !== 'publish' && name !== 'json');
const usualHosts = HAS_RUNTIMES ? ['node26', 'node20', 'bun'] : ['node'];
if (options.publish && !isFiltered) usualHosts.push('deno', ...Object.keys(PROGRAMS));
const hosts = options.host?.split(',') ?? usualHosts;
const suites = options.suite?.split(',') ?? SUITES;
const isUnknown =
  hosts.some((host) => !HOSTS.includes(host)) || suites.some((suite) => !SUITES.includes(suite));
if (options.help || isUnknown) {
  console.log(USAGE);
  process.exit(options.help ? 0 : 2);
}

installIn('bench/peers');
mkdirSync(beside('../target'), { recursive: true });
const { available, missing } = configurations();
for (const name of missing) console.log(`Left out: the ${name} engine, which is not built.`);
const engines = available.filter(
  ({ name, isa }) =>
    (options.engine?.split(',').includes(name) ?? true) &&
    (name !== 'native' || isa === (options.isa ?? available[0].isa)),
);

/** @type {HostResult[]} */
const results = [];
/** @type {string[]} */
const failures = [];
/** The table that the load benchmark prints. @type {string | undefined} */
let load;

/** @param {string} host */
async function runSuites(host) {
  const plan = PLANS[host];
  const execPath = await executableOf(host);
  if (!execPath) return console.log(`\nLeft out: ${host}, which is not installed.`);
  for (const { name, isa, env } of engines.filter(({ name }) => name in plan.peers)) {
    console.log(`\n${host}, ${name}, ${isa}`);
    for (const suite of suites.filter((it) => plan.suites?.includes(it) ?? true)) {
      /** @type {import('./worker.js').Task} */
      const task = {
        suite,
        rows: options.match ?? '',
        peers: plan.peers[name],
        floorsOnly: options.floors ?? plan.floorsOnly ?? false,
      };
      // A process each, so that no suite runs on code that the compiler shaped for another.
      const worker = fork(beside('worker.js'), [JSON.stringify(task)], {
        env: { ...env, ...OFFLINE },
        execPath,
        execArgv: plan.flags ?? [],
      });
      worker.on('message', (/** @type {HostResult} */ result) => {
        results.push(result);
        console.log(`  ${describe(result)}`);
      });
      const [status] = await once(worker, 'close');
      if (status !== 0) failures.push(`${suite} on ${host}, ${name}`);
    }
  }
}

async function runLoad() {
  console.log();
  const node = (await executableOf('node26')) ?? process.execPath;
  const { stdout } = spawnSync(node, [beside(PROGRAMS.load)], { stdio: [0, 'pipe', 2] });
  load = `${stdout}`;
  console.log(load);
  if (!load.includes('|')) failures.push('load');
}

/** @param {string} host */
function runProgram(host) {
  console.log();
  const file = beside(`../target/bench-${host}.json`);
  const filters = ['--match', options.match ?? '', ...(options.floors ? ['--floors'] : [])];
  rmSync(file, { force: true });
  spawnSync(process.execPath, [beside(PROGRAMS[host]), '--json', file, ...filters], {
    stdio: 'inherit',
  });
  if (!existsSync(file)) return failures.push(host);
  const { runtime, results: found } = JSON.parse(readFileSync(file, 'utf8'));
  for (const result of found) results.push({ ...result, host, runtime });
}

for (const host of hosts) {
  if (host === 'load') await runLoad();
  else if (host in PROGRAMS) runProgram(host);
  else await runSuites(host);
}

console.log(`\n${floorsMet(results)} floors met, in ${Math.round(performance.now() / 1000)} s`);
if (options.json) writeFileSync(options.json, `${JSON.stringify({ results, load })}\n`);
if (options.publish) publish({ results, load }, isFiltered);
for (const failure of failures) console.error(`Failed: ${failure}`);
if (failures.length > 0) process.exitCode = 1;
