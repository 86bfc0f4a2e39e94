// Runs fast-check briefly from one seed, or for as long as `checks/fuzz.js` asks.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';

const { FUZZ_SEED, FUZZ_SECONDS } = process.env;

/**
 * `properties` maps a name to `{ runs, property, subject, control }`. `property(subject)` must hold,
 * and `property(control)`, in which something is deliberately wrong, must be refuted.
 */
export function testProperties(properties, options = {}) {
  const share = (1000 * FUZZ_SECONDS) / Object.keys(properties).length;
  for (const [name, { runs, property, subject, control }] of Object.entries(properties)) {
    test(name, options, async (context) => {
      const extent = FUZZ_SEED
        ? { seed: Number(FUZZ_SEED), numRuns: 1e9, interruptAfterTimeLimit: share }
        : { seed: 1, numRuns: runs };
      const details = await fc.check(property(subject), extent);
      if (details.failed) {
        assert.fail(`${fc.defaultReportMessage(details)}\n${details.errorInstance?.stack}`);
      }
      context.diagnostic(`${details.numRuns} runs`);
    });
    test(`control: ${name}`, options, async () => {
      const extent = { seed: 1, numRuns: runs, endOnFailure: true };
      const { failed, errorInstance } = await fc.check(property(control), extent);
      assert.ok(failed && errorInstance instanceof assert.AssertionError, errorInstance?.stack);
    });
  }
}
