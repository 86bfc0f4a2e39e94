// Times one function on a fixed secret and on random ones, mixed at random.

import { randomBytes, randomFillSync } from 'node:crypto';
import { compareTimes } from './statistics.js';

/**
 * @typedef {object} Experiment
 * @property {string} name
 * @property {Uint8Array} fixed the secret of the fixed class
 * @property {Uint8Array} [other] a second fixed secret, in place of the random ones
 * @property {(secret: Uint8Array) => () => unknown} prepare gives the call that reads `secret`
 * @property {(random: Uint8Array) => void} [constrain] gives a random secret the public result of
 *   the fixed one, since a result may take its own time
 */

const BATCH = 500;
const WARM_UP_SECONDS = 0.3;

/** Keeps results in use, so that the compiler cannot drop a call. @type {unknown[]} */
const sink = [];

/** @param {Experiment} experiment @param {number} seconds */
export function measure({ fixed, other, prepare, constrain }, seconds) {
  // Both classes are copied from one pool into one array, so that only their values differ.
  const secret = new Uint8Array(fixed.length);
  const pool = new Uint8Array(BATCH * fixed.length);
  const inputs = Array.from({ length: BATCH }, (_, i) =>
    pool.subarray(i * fixed.length, (i + 1) * fixed.length),
  );
  const call = prepare(secret);
  const times = new Float64Array(BATCH);

  function timeBatch() {
    for (let i = 0; i < BATCH; i++) {
      secret.set(inputs[i]);
      const start = process.hrtime.bigint();
      sink[0] = call();
      times[i] = Number(process.hrtime.bigint() - start);
    }
  }

  /** @param {number} duration */
  function sample(duration) {
    /** @type {[number[], number[]]} */
    const classes = [[], []];
    for (const end = performance.now() + 1000 * duration; performance.now() < end; ) {
      const kinds = randomBytes(BATCH).map((byte) => byte & 1);
      randomFillSync(pool);
      // The same stores for both classes, so that both are equally fresh in the cache.
      for (const [i, input] of inputs.entries()) {
        if (other) input.set(other);
        constrain?.(input);
        const keep = -kinds[i];
        for (let j = 0; j < input.length; j++) input[j] = (input[j] & keep) | (fixed[j] & ~keep);
      }
      timeBatch();
      for (const [i, time] of times.entries()) classes[kinds[i]].push(time);
    }
    return classes;
  }

  sample(WARM_UP_SECONDS);
  const classes = sample(seconds);
  return { ...compareTimes(classes), calls: classes[0].length + classes[1].length };
}
