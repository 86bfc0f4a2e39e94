// A message of 2^31 + 1 bytes, a stream of 10 GiB, a million calls and 200 MiB of hostile input, on
// every engine: the right bytes, in linear time and bounded memory. Each job needs up to 2.2 GiB.
//
//   node checks/scale.js [--engine NAME]... [--part message|stream|calls|parsers]...
//                        [--match PATTERN] [--size FRACTION] [--jobs COUNT]
//
// `--size 0.02` tries everything at a fiftieth of the size, and a stream of 640 MiB.

import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { parseArgs, promisify } from 'node:util';
import { conclude, report } from './support/report.js';

/** @typedef {import('./scale/meters.js').Outcome} Outcome */

/** The size of each part, given a fraction of the full one. */
const SIZES = /** @type {Record<string, (fraction: number) => number>} */ ({
  // Growth counts from the first quarter, and garbage takes over 100 MiB of data to reach its level.
  stream: (fraction) => Math.max(Math.ceil(10 * 2 ** 30 * fraction), 640 * 2 ** 20),
  message: (fraction) => Math.ceil(2 ** 31 * fraction) + 1,
  calls: (fraction) => Math.ceil(1e6 * fraction),
  parsers: (fraction) => Math.ceil(200 * 2 ** 20 * fraction),
});
const CONTROL_SIZES = /** @type {Record<string, number>} */ ({
  stream: 2 ** 27,
  message: 2 ** 26 + 1,
  calls: 50_000,
  parsers: 200 * 2 ** 20,
});

const { values: options } = parseArgs({
  options: {
    // The slowest jobs start first.
    engine: { type: 'string', multiple: true, default: ['js', 'wasm', 'native'] },
    part: { type: 'string', multiple: true, default: Object.keys(SIZES) },
    match: { type: 'string', default: '' },
    size: { type: 'string', default: '1' },
    jobs: { type: 'string', default: String(Math.min(availableParallelism(), 4)) },
    child: { type: 'string' },
  },
});

/** @param {string} part @returns {Promise<import('./scale/meters.js').Part>} */
async function load(part) {
  if (!(part in SIZES)) throw new Error(`there is no part ${part}`);
  return (await import(`./scale/${part}.js`)).default;
}

/**
 * A process for each job, since it has one engine and one peak of memory.
 *
 * @param {string} engine @param {[part: string, subject: string, size: number]} job
 * @returns {Promise<Outcome>}
 */
async function inProcess(engine, job) {
  const { flags = [] } = await load(job[0]);
  const args = ['--expose-gc', ...flags, process.argv[1], '--child', JSON.stringify(job)];
  const env = { ...process.env, FLEETCIPHER_ENGINE: engine };
  try {
    return JSON.parse((await promisify(execFile)(process.execPath, args, { env })).stdout);
  } catch (error) {
    return { holds: { 'an end': false }, figures: String(error) };
  }
}

async function runAll() {
  /** @type {(() => Promise<void>)[]} */
  const jobs = [];
  /** node:crypto has no AEGIS, so the engines answer for each other. @type {Map<string, string>} */
  const tags = new Map();
  for (const engine of options.engine) {
    for (const part of options.part) {
      const { subjects } = await load(part);
      const size = SIZES[part](Number(options.size));
      for (const subject of subjects.filter((name) => new RegExp(options.match).test(name))) {
        jobs.push(async () => {
          const { holds, figures, tag } = await inProcess(engine, [part, subject, size]);
          if (tag && !tags.has(subject)) tags.set(subject, tag);
          if (tag) holds["the other engines' tag"] = tags.get(subject) === tag;
          const lacking = Object.keys(holds).filter((claim) => !holds[claim]);
          const fault = lacking.length > 0 ? `lacks ${lacking.join(' and ')}; ` : '';
          report(!fault, `${engine}, ${part} of ${size}, ${subject}: ${fault}${figures}`);
        });
      }
    }
  }
  if (jobs.length === 0) throw new Error(`nothing matches ${options.match}`);
  for (const part of options.part) {
    for (const [fault, claim] of Object.entries((await load(part)).controls)) {
      jobs.push(async () => {
        const engine = options.engine[options.engine.length - 1];
        const { holds, figures } = await inProcess(engine, [part, fault, CONTROL_SIZES[part]]);
        report(holds[claim] === false, `control, ${fault}, must lack ${claim}: ${figures}`);
      });
    }
  }
  const worker = async () => {
    for (let job = jobs.shift(); job; job = jobs.shift()) await job();
  };
  await Promise.all(Array.from({ length: Number(options.jobs) }, worker));
  conclude();
}

if (options.child) {
  const [part, subject, size] = JSON.parse(options.child);
  console.log(JSON.stringify(await (await load(part)).run(subject, size)));
} else {
  await runAll();
}
