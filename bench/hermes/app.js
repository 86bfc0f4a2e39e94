// The part of the benchmark that runs on Hermes. It prints its report as one line of JSON.

// @ts-expect-error: it is not installed, and Metro is told where it is.
import 'fleetcipher-react-native';
import { engine } from 'fleetcipher';
import { measure } from '../measure.js';
import { races } from './races.js';

const { HermesInternal, input, print } = /** @type {any} */ (globalThis);

async function report() {
  const { name: engineName, isa } = engine();
  /** @type {import('../report.js').Result[]} */
  const results = [];
  for (const race of races(engineName, new RegExp(input.match, 'i'))) {
    const { name, bytes } = race;
    for (const peer of race.peers.filter(({ floor }) => floor || !input.floorsOnly)) {
      const { floor, goal } = peer;
      const row = { suite: 'hermes', engine: engineName, isa, name, bytes, peer: peer.name };
      results.push({ ...row, floor, goal, ...(await measure(race, peer)) });
    }
  }
  const version = HermesInternal.getRuntimeProperties()['OSS Release Version'];
  return { version, engine: engineName, results };
}

report()
  .catch((error) => ({ error: error.stack }))
  .then((outcome) => print(JSON.stringify(outcome)));
