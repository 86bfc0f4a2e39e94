// Runs one suite on the engine that the environment forces, and sends each result to `run.js`.

import { engine } from 'fleetcipher';
import { measure } from './measure.js';

/**
 * @typedef {object} Context
 * @property {'native' | 'wasm' | 'js'} engine
 * @property {string} isa
 * @property {boolean} isCapped whether this is the extra run at AVX2 on a processor with AVX-512
 * @property {(name: string) => boolean} isWanted lets a suite skip the work for a filtered row
 */

/**
 * The default export of each file in `suites/`. It yields races to time, or finished results.
 *
 * @typedef {import('./report.js').Figure | import('./report.js').Comparison} Finished
 * @typedef {(context: Context) => AsyncIterable<import('./measure.js').Race | Finished>} Suite
 */

const { suite, match, floorsOnly, isCapped } = JSON.parse(process.argv[2]);
const pattern = new RegExp(match, 'i');
const { name, isa } = engine();

/** @type {Context} */
const context = { engine: name, isa, isCapped, isWanted: (row) => pattern.test(row) };

/** @param {Finished} result */
const send = (result) =>
  new Promise((sent) => process.send?.({ suite, engine: name, isa, ...result }, sent));

/** @type {{ default: Suite }} */
const { default: rows } = await import(`./suites/${suite}.js`);
for await (const row of rows(context)) {
  if (!context.isWanted(row.name)) continue;
  if (!('peers' in row)) {
    await send(row);
    continue;
  }
  for (const peer of row.peers.filter(({ floor }) => floor || !floorsOnly)) {
    const { floor, goal } = peer;
    const times = await measure(row, peer, peer.sliceMs);
    await send({ name: row.name, bytes: row.bytes, peer: peer.name, floor, goal, ...times });
  }
}
process.disconnect?.();
