// Memory and fairness under load, beside node:crypto. It prints a Markdown table.
//
//   node bench/load/run.js [WORD]    only the rows that have WORD

import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { engine } from 'fleetcipher';
import { MiB } from '../workload.js';
import { withChild } from './children.js';
import { concurrent, stalled } from './uploads.js';

/**
 * @typedef {{ memory?: number, seconds?: number, count?: number }} Figures
 * @typedef {object} Row
 * @property {string} load
 * @property {(side: string) => Promise<Figures>} measure
 * @property {Figures} floor the most that each figure may be
 * @property {boolean} [isRelative] whether the floor is a multiple of the peer's figure
 */

/** @param {string} name @returns {Row['measure']} */
const local = (name) => async (side) => {
  const folder = mkdtempSync(join(tmpdir(), 'fleetcipher-bench-'));
  try {
    return await withChild('local.js', [name, side, folder], (next) => next());
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
};

/** @param {() => Promise<{ memory: number }>} measure */
async function medianOfThree(measure) {
  const runs = [await measure(), await measure(), await measure()];
  return runs.sort((a, b) => a.memory - b.memory)[1];
}

/** @param {string} stream its name in server.js @param {Figures} floor @returns {Row[]} */
function uploadRows(stream, floor) {
  const encrypter = (/** @type {string} */ side) => (side === 'ours' ? stream : side);
  return [
    {
      load: `200 uploads of 10 MiB at once through \`${stream}\``,
      measure: (side) => concurrent(encrypter(side), 200, 10 * MiB),
      floor,
      isRelative: true,
    },
    {
      load: `1,000 uploads of 3 MiB at once through \`${stream}\``,
      measure: (side) => concurrent(encrypter(side), 1000, 3 * MiB),
      floor,
      isRelative: true,
    },
  ];
}

/** @type {Row[]} */
const ROWS = [
  ...uploadRows('node-stream', { memory: 1.3, seconds: 1.15 }),
  ...uploadRows('encryptStream', { memory: 2.5, seconds: 1.5 }),
  {
    load: '100 uploads stalled after 8 MiB in `encryptStream`: memory for each',
    // Most of it is garbage, and how much depends on when the collector last ran.
    measure: (side) =>
      medianOfThree(() => stalled(side === 'ours' ? 'encryptStream' : side, 100, 8 * MiB)),
    floor: { memory: 1 },
  },
  {
    load: '200 streams aborted after 3 MiB, one at a time, no sockets: growth',
    measure: local('aborted'),
    floor: { memory: 100 },
  },
  {
    load: '120 files of 9 MiB through `encryptFile`, 8 at a time: growth',
    measure: local('files'),
    floor: { memory: 100 },
  },
  {
    load: 'A 100 KB `sealAsync` behind 20 password hashes of 64 MiB: hashes that it waits for',
    measure: local('behindHashes'),
    floor: { count: 2 },
  },
  {
    load: '300 async calls of 4 KB on a busy event loop: passes of the loop',
    measure: local('busyLoop'),
    floor: { count: 30 },
  },
];

/** @param {Figures} figures */
const show = ({ memory, seconds, count }) =>
  [
    memory !== undefined && `${Number(memory.toFixed(memory < 10 ? 2 : 0))} MiB`,
    seconds !== undefined && `${seconds.toFixed(1)} s`,
    count !== undefined && `${count}`,
  ]
    .filter(Boolean)
    .join(', ');

/** @param {Figures} floor */
const showRelative = ({ memory, seconds }) =>
  `${memory} times its memory${seconds ? `, ${seconds} times its time` : ''}`;

/** @param {Row} row @returns {Promise<string[]>} */
async function cells({ load, measure, floor, isRelative }) {
  const floorText = isRelative ? showRelative(floor) : show(floor);
  const peer = await measure('peer');
  const ours = await measure('ours').catch((/** @type {Error} */ error) => error);
  const isMet =
    !(ours instanceof Error) &&
    /** @type {[keyof Figures, number][]} */ (Object.entries(floor)).every(
      ([name, most]) => Number(ours[name]) <= most * (isRelative ? Number(peer[name]) : 1),
    );
  if (!isMet) process.exitCode = 1;
  const ourText = ours instanceof Error ? `stopped: ${ours.message}` : show(ours);
  return [load, show(peer), ourText + (isMet ? '' : ' (missed)'), floorText];
}

const { name, isa } = engine();
console.log(
  `${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}, ${name} (${isa})\n`,
);
console.log('| Load | `node:crypto` | fleetcipher | Floor |\n| --- | --- | --- | --- |');
for (const row of ROWS.filter(({ load }) => load.includes(process.argv[2] ?? ''))) {
  console.log(`| ${(await cells(row)).join(' | ')} |`);
}
