// The part of the benchmark that runs on Hermes. It prints its report as one line of JSON.

import { engine } from 'fleetcipher';
import { measure } from '../measure.js';
import { races } from './races.js';

/** Hermes' only clock counts whole milliseconds. */
const SLICE_MS = 40;
Object.assign(globalThis, { performance: { now: Date.now } });

const { HermesInternal, input, print } = /** @type {any} */ (globalThis);

async function report() {
  const { name: engineName, isa } = engine();
  /** @type {import('../report.js').Result[]} */
  const results = [];
  for (const race of races(new RegExp(input.match, 'i'))) {
    const { name, bytes } = race;
    for (const peer of race.peers.filter(({ floor }) => floor || !input.floorsOnly)) {
      const { floor, goal } = peer;
      const row = { suite: 'hermes', engine: engineName, isa, name, bytes, peer: peer.name };
      results.push({ ...row, floor, goal, ...(await measure(race, peer, SLICE_MS)) });
    }
  }
  return { version: HermesInternal.getRuntimeProperties()['OSS Release Version'], results };
}

report()
  .catch((error) => ({ error: error.stack }))
  .then((outcome) => print(JSON.stringify(outcome)));
