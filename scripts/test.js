// Runs the Rust tests, then test/engine/ on every engine and instruction set, and test/host/ once.
//
// `npm test` first rebuilds what has changed.
//
//   npm test -- [--engine NAME] [--ci] [FILTER...]
//
//   FILTER     only the test files whose path contains one of these. The Rust tests' path is `crates`
//   --engine   test/engine/ on that engine alone
//   --ci       test/ci/ instead, which needs the tools that .ci/setup/ installs

import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from './build/paths.js';
import { missingRust } from './build/rust.js';
import { configurations } from './support/engines.js';
import { installIn, run } from './support/run.js';

/** @typedef {{ title: string, args: string[], env?: NodeJS.ProcessEnv }} Job */

const { values: options, positionals: filters } = parseArgs({
  options: { engine: { type: 'string' }, ci: { type: 'boolean' } },
  allowPositionals: true,
});

const totals = { pass: 0, fail: 0, skipped: 0 };

/** @param {string} message */
function refuse(message) {
  console.error(message);
  process.exit(2);
}

/** @param {string} folder @returns {string[]} the paths of its test files */
function filesIn(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : filesIn(path);
    return path.endsWith('.test.js') ? [path] : [];
  });
}

/** @param {string[]} paths @returns {string[]} those that the filters choose */
function chosenFrom(paths) {
  const wanted = filters.map((filter) => filter.replaceAll('\\', '/').replace(/^\.\//, ''));
  const idle = wanted.find((filter) => !paths.some((path) => path.includes(filter)));
  if (idle) refuse(`No test's path contains ${idle}.${options.ci ? '' : ' test/ci needs --ci.'}`);
  return paths.filter((path) => wanted.length === 0 || wanted.some((it) => path.includes(it)));
}

/** Prints a line for a job that passes, and everything for one that fails. @param {Job} job */
async function runJob({ title, args, env }) {
  const started = performance.now();
  const child = spawn(process.execPath, ['--test-reporter=tap', ...args], {
    cwd: root,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
  }
  const status = await new Promise((resolve) => child.on('close', resolve));
  /** @param {string} name */
  const count = (name) => Number(output.match(new RegExp(`^# ${name} (\\d+)$`, 'm'))?.[1] ?? 0);
  const hasPassed = status === 0 && count('tests') > 0;
  totals.pass += count('pass');
  totals.skipped += count('skipped');
  if (!hasPassed) {
    totals.fail += Math.max(1, count('fail'));
    console.log(output);
  }
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  const skipped = count('skipped') ? `, ${count('skipped')} skipped` : '';
  console.log(
    `${hasPassed ? 'ok  ' : 'FAIL'} ${title} (${count('pass')} passed${skipped}, ${seconds} s)`,
  );
}

/** @param {Job[]} jobs */
async function runAll(jobs) {
  const worker = async () => {
    for (let job = jobs.shift(); job; job = jobs.shift()) await runJob(job);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
}

const RUST_TESTS = 'crates/core';
const others = options.ci ? filesIn('test/ci') : [RUST_TESTS, ...filesIn('test/host')];
const chosen = chosenFrom([...filesIn('test/engine'), ...others].sort());
const engineFiles = chosen.filter((path) => path.startsWith('test/engine/'));
const leftOut = [];

/** @returns {Job[]} for test/engine/, slowest first */
function engineJobs() {
  const args = ['test/engine/all.js', ...engineFiles];
  if (options.ci) {
    // The pure build is a bundle of its own, so it gets the engine tests too.
    const env = { ...process.env, FLEETCIPHER_ENGINE: 'js', EXPECTED_ISA: 'portable' };
    const title = 'test/engine on the pure build';
    return [{ title, args: ['--conditions=fleetcipher-pure', ...args], env }];
  }
  const { available, missing } = configurations();
  const wanted = available.filter(({ name }) => name === (options.engine ?? name));
  if (wanted.length === 0) refuse(`The ${options.engine ?? 'js'} engine is not built.`);
  if (!options.engine) leftOut.push(...missing.map((it) => `the ${it} engine, which is not built`));
  return wanted.reverse().map(({ name, isa, env }) => ({
    title: `test/engine on ${name}, ${isa}`,
    args,
    env: { ...env, EXPECTED_ISA: isa },
  }));
}

installIn('test/oracles');
if (!existsSync(join(root, '..', 'shared', 'vectors'))) {
  leftOut.push('the full sets of published vectors, which are not in ../shared/vectors');
}
if (!existsSync(join(root, 'test/oracles/node_modules/@ronomon/crypto-async'))) {
  leftOut.push('the comparison with crypto-async, which needs a C++ compiler and Python');
}

if (chosen.includes(RUST_TESTS)) {
  const rust = missingRust();
  if (rust) leftOut.push(`the Rust tests, which need ${rust}`);
  else run('cargo', ['test', '--quiet', '--locked', '--lib', '-p', 'fleetcipher-core']);
}
const ownProcess = chosen.filter((path) => path !== RUST_TESTS && !engineFiles.includes(path));
await runAll([
  ...(engineFiles.length > 0 ? engineJobs() : []),
  ...ownProcess.map((path) => ({ title: path, args: [path] })),
]);

for (const what of leftOut) console.log(`Left out: ${what}.`);
if (process.env.CI) totals.fail += leftOut.length;
console.log(`${totals.pass} passed, ${totals.fail} failed, ${totals.skipped} skipped`);
process.exitCode = totals.fail > 0 ? 1 : 0;
