// Hostile input, at one size and at ten times that, and past the stated limits.

import { LIMITS } from './limits.js';
import { MIB, MOST_SLOWDOWN, mib, peakMemory, seconds } from './meters.js';
import { cut, failsWith, SHAPES } from './shapes.js';

/** What garbage may add before it is collected. It is well below the full size. */
const MOST_FLAT_MEMORY = 80 * MIB;
const MOST_REFUSAL_MEMORY = 16 * MIB;
const MOST_REFUSAL_SECONDS = 0.2;
/** Shorter jobs are repeated, since the clock and the collector are too coarse for them. */
const LEAST_SECONDS = 0.15;

/** @type {typeof SHAPES} */
const FAULTY_SHAPES = {
  'a search from the start for each piece': {
    share: 1 / 8,
    prepare(size) {
      const text = Buffer.alloc(size, ' ');
      const hasEnded = (/** @type {Uint8Array} */ piece) =>
        text.subarray(0, piece.byteOffset).includes('-----END');
      return () => ![...cut(text, 2 ** 16)].some(hasEnded);
    },
  },
  'a line that is kept until it ends': {
    prepare(size) {
      const text = Buffer.alloc(size, 'A');
      return () => Array.from(cut(text, 2 ** 16), (piece) => Buffer.from(piece)).length > 0;
    },
  },
};

/** @type {typeof LIMITS} */
const FAULTY_LIMITS = {
  'a limit that is checked after trimming': [
    'ERR_LIMIT',
    () => ' '.repeat(200 * MIB).trim() || LIMITS['a token'][1](),
  ],
};

/** Gives a function that tells the most memory taken since. An earlier peak can only add to it. */
function memoryMeter() {
  /** @type {any} */ (globalThis).gc();
  const before = process.memoryUsage.rss();
  return () => Math.max(0, peakMemory() - before);
}

/** @param {import('./shapes.js').Job} job */
async function timed(job) {
  const start = seconds();
  let [runs, isRight] = [0, true];
  for (; seconds() - start < LEAST_SECONDS; runs++) isRight = (await job()) && isRight;
  return { isRight, time: (seconds() - start) / runs };
}

/** @param {import('./shapes.js').Shape} shape @param {number} fullSize */
async function grow({ prepare, share = 1, keeps = 0 }, fullSize) {
  const size = Math.ceil((fullSize * share) / 10);
  const usual = await prepare(size);
  // Compiling is no part of either time.
  await timed(usual);
  const short = await timed(usual);
  const tenfold = await prepare(10 * size);
  const memory = memoryMeter();
  const long = await timed(tenfold);
  const [slowdown, extra] = [long.time / short.time / 10, memory()];
  return {
    holds: {
      'right result': short.isRight && long.isRight,
      'linear time': slowdown < MOST_SLOWDOWN,
      'bounded memory': extra < MOST_FLAT_MEMORY + keeps * 10 * size,
    },
    figures: `${10 * size} in ${long.time.toFixed(2)} s, ${slowdown.toFixed(2)} times a tenth's cost per byte, ${mib(extra)} extra`,
  };
}

/** @param {(typeof LIMITS)[string]} limit */
async function refuse([code, call]) {
  const memory = memoryMeter();
  const start = seconds();
  const isRight = await failsWith(code, call);
  const [time, extra] = [seconds() - start, memory()];
  return {
    holds: {
      'right result': isRight,
      'a quick refusal': time < MOST_REFUSAL_SECONDS && extra < MOST_REFUSAL_MEMORY,
    },
    figures: `refused in ${(1000 * time).toFixed(0)} ms, ${mib(extra)} extra`,
  };
}

const PAST = 'past the limit of ';

/** @type {import('./meters.js').Part} */
export default {
  subjects: [...Object.keys(SHAPES), ...Object.keys(LIMITS).map((name) => PAST + name)],
  controls: {
    'a search from the start for each piece': 'linear time',
    'a line that is kept until it ends': 'bounded memory',
    'a limit that is checked after trimming': 'a quick refusal',
  },
  flags: ['--max-old-space-size=400'],
  run(name, size) {
    const shape = SHAPES[name] ?? FAULTY_SHAPES[name];
    return shape
      ? grow(shape, size)
      : refuse(FAULTY_LIMITS[name] ?? LIMITS[name.slice(PAST.length)]);
  },
};
