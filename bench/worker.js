// Runs one suite on the engine that the environment forces, and sends each result to `run.js`.

import { engine } from 'fleetcipher';
import { measure } from './measure.js';

/**
 * @typedef {object} Context
 * @property {string} host `bun`, `deno`, or `node` and its major version
 * @property {'native' | 'wasm' | 'js'} engine
 * @property {string} isa
 * @property {(name: string) => boolean} isWanted lets a suite skip the work for a filtered row
 */

/**
 * The default export of each file in `suites/`. It yields races to time, or finished results.
 *
 * @typedef {import('./report.js').Figure | import('./report.js').Comparison} Finished
 * @typedef {(context: Context) => AsyncIterable<import('./measure.js').Race | Finished>} Suite
 */

/**
 * @typedef {object} Task
 * @property {string} suite
 * @property {string} rows a pattern of the names of the rows to run
 * @property {string} peers the same for their peers
 * @property {boolean} floorsOnly
 */

/** @type {Task} */
const task = JSON.parse(process.argv[2]);
const [rowPattern, peerPattern] = [new RegExp(task.rows, 'i'), new RegExp(task.peers)];
const { name, isa } = engine();
const runtime = ['Bun', 'Deno'].find((it) => it.toLowerCase() in process.versions) ?? 'Node';
const version = process.versions[runtime.toLowerCase()] ?? '';
const isNode = runtime === 'Node';
const host = isNode ? `node${Number.parseInt(version, 10)}` : runtime.toLowerCase();
const origin = { host, runtime: `${runtime} ${version}`, suite: task.suite };

/** @type {Context} */
const context = { host, engine: name, isa, isWanted: (row) => rowPattern.test(row) };

/** @param {Finished} result */
const send = (result) =>
  new Promise((sent) => process.send?.({ ...origin, engine: name, isa, ...result }, sent));

/** Floors are set for Node, unless they name Bun. @param {import('./measure.js').Peer} peer */
const onThisHost = (peer) =>
  isNode ? peer : { ...peer, floor: peer.onBun?.floor, goal: peer.onBun?.goal };

/** @type {{ default: Suite }} */
const { default: rows } = await import(`./suites/${task.suite}.js`);
for await (const row of rows(context)) {
  if (!context.isWanted(row.name)) continue;
  if (!('peers' in row)) {
    await send(isNode ? row : { ...row, floor: undefined, goal: undefined });
    continue;
  }
  const peers = row.peers
    .map(onThisHost)
    .filter(({ name, floor }) => peerPattern.test(name) && (floor || !task.floorsOnly));
  for (const peer of peers) {
    const { floor, goal } = peer;
    const times = await measure(row, peer, peer.sliceMs);
    await send({ name: row.name, bytes: row.bytes, peer: peer.name, floor, goal, ...times });
  }
}
process.disconnect?.();
