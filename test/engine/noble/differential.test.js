// Every export that noble has, against noble, on seeded arguments.

import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { describe, test } from 'node:test';
import { load } from '../../oracles/index.js';
import { argumentsFrom, outcome, SCENARIOS } from './scenarios.js';

const SEEDS = Number(process.env.SEEDS ?? 12);
const PROPERTIES = 'blockSize nonceLength tagLength withAAD varSizeNonce blockLen outputLen';

// By `require`: under an alias, version 1's ES modules cannot find their own `crypto`.
const require = createRequire(new URL('../../oracles/', import.meta.url));
const publicNames = (module) => Object.keys(module).filter((name) => !name.startsWith('_'));

/** Where 2.5 itself departs from 1.3: the checks return their value, and empty views overlap nothing. */
const CHANGED_IN_2 = ['abool', 'abytes', 'anumber', 'overlapBytes'];

/**
 * Ours may be a subclass of noble's `Error`. And we check sizes before Web Crypto does, whose own
 * errors noble passes on.
 */
const isSameClass = (ours, theirs) =>
  ours === theirs ||
  (theirs === 'Error' && (ours === 'RangeError' || ours === 'TypeError')) ||
  (ours === 'RangeError' && (theirs === 'DataError' || theirs === 'OperationError'));

/** Deep equality, but where noble failed `allows(our error's class, noble's)` decides. */
function assertAgrees(actual, expected, allows, where) {
  if (expected?.throws) {
    assert.ok(
      allows(actual?.throws, expected.throws),
      `${where}: ${actual?.throws}, not ${expected.throws}`,
    );
  } else if (Array.isArray(expected) && actual?.length === expected.length) {
    for (const [i, item] of expected.entries())
      assertAgrees(actual[i], item, allows, `${where}[${i}]`);
  } else {
    assert.deepEqual({ [where]: actual }, { [where]: expected });
  }
}

for (const [subpath, scenarios] of Object.entries(SCENARIOS)) {
  const ours = await import(`fleetcipher/${subpath}`);
  const v1 = require(`noble-1/${subpath}`);
  const v2 = subpath === 'crypto' ? {} : await load(`@noble/ciphers/${subpath}.js`);

  describe(`${subpath} beside noble`, () => {
    test('has every export of 1.3 and 2.5', () => {
      const names = [v1, v2].flatMap(publicNames);
      assert.ok(names.length > 0);
      assert.deepEqual(
        names.filter((name) => !(name in ours)),
        [],
      );
    });

    for (const name of new Set([v1, v2].flatMap(publicNames))) {
      test(name, async () => {
        // 2.5's `siv` only throws. Ours is 1.3's.
        const [latest, older] = name in v2 && name !== 'siv' ? [v2, v1] : [v1, {}];
        for (const property of PROPERTIES.split(' ').filter(
          (it) => latest[name][it] !== undefined,
        )) {
          assert.equal(ours[name][property], latest[name][property], property);
        }
        let successes = 0;
        for (let seed = 0; seed < SEEDS; seed++) {
          const on = (module) =>
            outcome(() => scenarios[name](module[name], argumentsFrom(name + seed)));
          const [actual, expected] = [await on(ours), await on(latest)];
          assertAgrees(actual, expected, isSameClass, `seed ${seed}`);
          if (!actual?.throws) successes++;
          // What 1.3 returns must stay too, unless 2.5 refuses it.
          if (!(name in older) || CHANGED_IN_2.includes(name) || expected?.throws) continue;
          assertAgrees(actual, await on(older), () => true, `1.3, seed ${seed}`);
        }
        assert.ok(successes > 0, 'every seed ended in an error');
      });
    }
  });
}
