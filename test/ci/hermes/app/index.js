// One application for every test. `input.scenario` names what it does, and it prints the outcome.

import { engine } from 'fleetcipher';
import { report } from '../../package/app/report.cjs';
import { otherAnswers } from '../../package/app/subpaths.js';
import { oddArguments } from './arguments.js';
import { aborts, offThread } from './async.js';
import { rewrite } from './formats.js';
import { library } from './library.js';
import { randomValues } from './random.js';
import { reloads } from './reload.js';

const { scenario, given, withoutPackage, withPolyfill } = globalThis.input;

if (!withoutPackage) require('fleetcipher-react-native');

// An application would install a real source. This one's bytes protect nothing.
if (withPolyfill) {
  globalThis.crypto = {
    getRandomValues(array) {
      for (let i = 0; i < array.length; i++) array[i] = 256 * Math.random();
      return array;
    },
  };
}

const SCENARIOS = {
  aborts,
  answers: async () => [await report(library), await otherAnswers(given)],
  engine,
  oddArguments,
  offThread,
  randomValues,
  reloads,
  rewrite,
};

Promise.resolve(given)
  .then(SCENARIOS[scenario])
  .then(
    (outcome) => print(JSON.stringify({ outcome })),
    (error) => print(JSON.stringify({ error: error.stack })),
  );
