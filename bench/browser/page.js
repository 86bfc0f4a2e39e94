// The part of the benchmark that runs in the page.

import { engine } from 'fleetcipher';
import { equalBytes } from 'fleetcipher/utils';
import { measure } from '../measure.js';
import { rows } from './rows.js';

/**
 * Yields each result, in the shape that `../worker.js` sends.
 *
 * @param {{ match: string, floorsOnly?: boolean }} task @param {any} hashWasm that package
 * @returns {AsyncGenerator<import('../report.js').Result>}
 */
export async function* runRows({ match, floorsOnly }, hashWasm) {
  const pattern = new RegExp(match, 'i');
  const place = { suite: 'browser', engine: engine().name, isa: engine().isa };
  for await (const row of rows(hashWasm, (name) => pattern.test(name))) {
    if (!pattern.test(row.name)) continue;
    if (!('peers' in row)) {
      yield { ...place, ...row };
      continue;
    }
    for (const peer of row.peers.filter(({ floor }) => floor || !floorsOnly)) {
      const { floor, goal } = peer;
      const times = await measure(row, { agrees: equalBytes, ...peer });
      yield { ...place, name: row.name, bytes: row.bytes, peer: peer.name, floor, goal, ...times };
    }
  }
}
