// Runs the Rust tests, then test/engine/ on every engine and instruction set, and test/host/ once.
//
//   node scripts/test.js         those
//   node scripts/test.js --ci    test/ci/ instead, which needs the tools that .ci/setup/ installs

import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { root } from './build/paths.js';
import { missingRust } from './build/rust.js';
import { configurations } from './support/engines.js';
import { installIn, run } from './support/run.js';

/** @typedef {{ title: string, args: string[], env?: NodeJS.ProcessEnv }} Job */

const totals = { pass: 0, fail: 0, skipped: 0 };

/** @param {string} folder @returns {Job[]} a job for each test file */
function filesIn(folder) {
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.test.js') && !file.includes('node_modules'))
    .sort()
    .map((file) => ({ title: join(folder, file), args: [join(folder, file)] }));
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

installIn('test/oracles');
if (!existsSync(join(root, 'dist'))) run(process.execPath, ['scripts/build.js']);

const leftOut = [];
if (process.argv.includes('--ci')) {
  // The pure build is a bundle of its own, so it gets the engine tests too.
  const pure = {
    title: 'test/engine on the pure build',
    args: ['--conditions=fleetcipher-pure', 'test/engine/all.js'],
    env: { ...process.env, FLEETCIPHER_ENGINE: 'js', EXPECTED_ISA: 'portable' },
  };
  await runAll([pure, ...filesIn('test/ci')]);
} else {
  const rust = missingRust();
  if (rust) leftOut.push(`the Rust tests, which need ${rust}`);
  else run('cargo', ['test', '--quiet', '--locked', '--lib', '-p', 'fleetcipher-core']);

  const { available, missing } = configurations();
  for (const name of missing) leftOut.push(`the ${name} engine, which is not built`);
  if (!existsSync(join(root, '..', 'shared', 'vectors'))) {
    leftOut.push('the full sets of published vectors, which are not in ../shared/vectors');
  }
  if (!existsSync(join(root, 'test/oracles/node_modules/@ronomon/crypto-async'))) {
    leftOut.push('the comparison with crypto-async, which needs a C++ compiler and Python');
  }
  const engines = available.reverse().map(({ name, isa, env }) => ({
    title: `test/engine on ${name}, ${isa}`,
    args: ['test/engine/all.js'],
    env: { ...env, EXPECTED_ISA: isa },
  }));
  await runAll([...engines, ...filesIn('test/host')]);
}

for (const what of leftOut) console.log(`Left out: ${what}.`);
if (process.env.CI) totals.fail += leftOut.length;
console.log(`${totals.pass} passed, ${totals.fail} failed, ${totals.skipped} skipped`);
process.exitCode = totals.fail > 0 ? 1 : 0;
