// Fuzzes the core with cargo-fuzz under AddressSanitizer, and the addon's arguments and the parsers
// with fast-check.
//
//   node checks/fuzz.js [--seconds EACH] [--target NAME]...   a long run from a new seed
//   node checks/fuzz.js --short                               a fixed number of runs from one seed
//
// It needs `cargo install cargo-fuzz`. An input that fails is saved under target/checks. Once the
// fault is fixed, put it in `fuzz/found/TARGET/`, which every run replays.

import { execFileSync, spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { parseArgs } from 'node:util';
import { root, tools } from '../scripts/build/paths.js';
import { run } from '../scripts/support/run.js';
import { conclude, report } from './support/report.js';
import { buildFolder, checksFolder } from './support/runner.js';

/** The libFuzzer targets, with the runs that `--short` gives each. @type {Record<string, number>} */
const RUST_TARGETS = { compare: 4000, frames: 40000, requests: 400, tables: 1000 };
/** These are also tests, and as such get their short run. */
const PROPERTIES = readdirSync(join(root, 'test/host/fuzz'))
  .filter((file) => file.endsWith('.test.js'))
  .map((file) => basename(file, '.test.js'));

const { values: options } = parseArgs({
  options: {
    short: { type: 'boolean', default: false },
    seconds: { type: 'string', default: '60' },
    target: { type: 'string', multiple: true },
  },
});
const targets = options.target ?? [
  ...Object.keys(RUST_TARGETS),
  ...(options.short ? [] : PROPERTIES),
];
const seed = options.short ? 1 : randomInt(2, 2 ** 31);

/** @param {string} name @returns {string} the path of the program */
function build(name) {
  const host = execFileSync('rustc', ['--print', 'host-tuple'], { encoding: 'utf8' }).trim();
  const PATH = [process.env.PATH, join(tools, 'cargo-fuzz', 'bin')].join(delimiter);
  const options = ['--sanitizer', 'address', '--codegen-units', '4', '--target', host];
  const places = ['--fuzz-dir', join(checksFolder, 'fuzz'), '--target-dir', buildFolder];
  run('cargo', ['fuzz', 'build', ...options, ...places, name], {
    // A stable Rust has the sanitizer's runtime, but takes its option only with this setting.
    env: { ...process.env, PATH, RUSTC_BOOTSTRAP: '1', CARGO_TERM_QUIET: 'true' },
  });
  return join(buildFolder, host, 'release', name);
}

/** @param {string} name */
function fuzzCore(name) {
  const program = build(name);
  /** @param {string[]} args @param {NodeJS.ProcessEnv} [env] */
  const fuzz = (args, env) =>
    spawnSync(program, ['-max_len=1024', '-len_control=0', '-timeout=60', ...args], {
      env: { ...process.env, ...env },
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });

  const found = join(checksFolder, 'fuzz', 'found', name);
  const corpus = join(buildFolder, 'corpus', name);
  mkdirSync(corpus, { recursive: true });
  const extent = options.short
    ? [`-runs=${RUST_TARGETS[name]}`]
    : [`-max_total_time=${options.seconds}`, corpus];
  const { status, stderr } = fuzz([`-seed=${seed}`, `-artifact_prefix=${buildFolder}/`, ...extent]);
  const summary = stderr.match(/^#(\d+)\s+DONE\s+cov: (\d+)/m);
  report(
    status === 0,
    `${name}, seed ${seed}: ${summary ? `${summary[1]} runs, ${summary[2]} edges` : stderr.slice(-2500)}`,
  );
  if (existsSync(found)) {
    report(fuzz(['-runs=0', found]).status === 0, `${name}: the inputs that once failed`);
  }

  const artifact = `-exact_artifact_path=${join(buildFolder, 'control')}`;
  const control = fuzz(['-seed=1', '-runs=1000000', artifact], { FUZZ_CONTROL: '1' });
  report(/differs on|is out of range/.test(control.stderr), `${name}, control: the fault is found`);
  if (name === 'frames') {
    const { stderr } = fuzz(['-seed=1', '-runs=100000', artifact], { FUZZ_CONTROL: 'overflow' });
    const isFound = /AddressSanitizer: heap-buffer-overflow/.test(stderr);
    report(isFound, `${name}, control: the sanitizer finds an access one byte past the data`);
  }
}

/** @param {string} name */
function fuzzProperties(name) {
  const { status, stdout } = spawnSync(process.execPath, [`test/host/fuzz/${name}.test.js`], {
    cwd: root,
    env: { ...process.env, FUZZ_SEED: String(seed), FUZZ_SECONDS: options.seconds },
    encoding: 'utf8',
  });
  const runs = [...stdout.matchAll(/(\d+) runs$/gm)].reduce((sum, match) => sum + +match[1], 0);
  report(status === 0, `${name}, seed ${seed}: ${status === 0 ? `${runs} runs` : stdout}`);
}

for (const name of targets) {
  if (name in RUST_TARGETS) fuzzCore(name);
  else if (PROPERTIES.includes(name)) fuzzProperties(name);
  else throw new Error(`there is no target ${name}`);
}
conclude();
