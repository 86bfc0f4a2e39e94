// Looks for a difference in time between a fixed secret and random ones, as dudect does. It can
// find a leak but never prove that there is none. Run it on an idle machine.
//
//   node checks/timing.js [--engine NAME]... [--match PATTERN] [--seconds EACH] [--pair]
//
// `--pair` compares two fixed random secrets instead, which shows more of the processor's own doing.
// FLEETCIPHER_ISA caps the instruction set of the native engine.

import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { conclude, report } from './support/report.js';
import { measure } from './timing/measure.js';

/** The usual limit for |t|. */
const THRESHOLD = 4.5;

const { values: options } = parseArgs({
  options: {
    engine: { type: 'string', multiple: true, default: ['native', 'wasm', 'js'] },
    match: { type: 'string', default: '' },
    seconds: { type: 'string', default: '1' },
    pair: { type: 'boolean', default: false },
  },
});

/** @param {import('./timing/measure.js').Experiment} experiment */
function differs(experiment) {
  const describe = (/** @type {ReturnType<typeof measure>} */ { t, difference, calls }) =>
    `|t| ${t.toFixed(1)} (${difference.toFixed(1)} ns, ${calls} calls)`;
  const first = measure(experiment, Number(options.seconds));
  if (first.t < THRESHOLD) return { isFound: false, text: describe(first) };
  // Among so many tests some pass the limit by chance. A leak does so twice.
  const second = measure(experiment, Number(options.seconds));
  return { isFound: second.t >= THRESHOLD, text: `${describe(first)}, then ${describe(second)}` };
}

if (options.engine.length > 1) {
  // A process has one engine.
  for (const name of options.engine) {
    const args = ['--engine', name, '--match', options.match, '--seconds', options.seconds];
    if (options.pair) args.push('--pair');
    const { status } = spawnSync(process.execPath, [process.argv[1], ...args], {
      stdio: 'inherit',
    });
    if (status !== 0) process.exitCode = 1;
  }
} else {
  process.env.FLEETCIPHER_ENGINE = options.engine[0];
  const { engine } = await import('fleetcipher');
  const { asPair, CONTROL, EXPERIMENTS, withSameData } = await import('./timing/experiments.js');
  const chosen = EXPERIMENTS.filter(({ name }) => new RegExp(options.match).test(name));
  if (chosen.length === 0) throw new Error(`no experiment matches ${options.match}`);

  /** @param {import('./timing/measure.js').Experiment} experiment */
  function check(experiment) {
    const { isFound, text } = differs(experiment);
    const where = `${engine().name} ${engine().isa}`;
    report(isFound === (experiment === CONTROL), `${where}, ${experiment.name}: ${text}`);
    return isFound;
  }
  const experiments = options.pair ? chosen.map(asPair) : chosen;
  const differing = experiments.filter(check);
  for (const experiment of differing.length > 0 ? differing : experiments.slice(-1)) {
    check(withSameData(experiment));
  }
  check(CONTROL);
  conclude();
}
