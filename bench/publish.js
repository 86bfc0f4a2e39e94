// Rewrites the figures in docs/performance.md, and the chart, from the benchmark's output.
//
//   node bench/publish.js LOAD.md NODE.json [OTHER-HOST.json...]

import { readFileSync, writeFileSync } from 'node:fs';
import { chart } from './chart.js';
import { missesFloor } from './report.js';
import { floorTable, limitTable, peerTable } from './tables.js';

/** @typedef {{ cpu: string, runtime: string, results: import('./report.js').Result[] }} Run */

const page = new URL('../docs/performance.md', import.meta.url);
const MARK = '<!-- Everything below is written by bench/publish.js. -->';

/** @param {Run} run */
function section({ cpu, runtime, results }) {
  const floors = results.filter(({ floor }) => floor !== undefined);
  const met = floors.length - floors.filter(missesFloor).length;
  const summary = `${cpu}. ${met} of ${floors.length} floors are met.`;
  return [`## ${runtime}`, summary, floorTable(floors), limitTable(floors)].filter(Boolean);
}

const [load, ...files] = process.argv.slice(2).map((file) => readFileSync(file, 'utf8'));
if (files.length === 0) {
  console.error('Usage: node bench/publish.js LOAD.md NODE.json [OTHER-HOST.json...]');
  process.exit(2);
}
/** @type {Run[]} */
const runs = files.map((file) => JSON.parse(file));
const parts = [
  '## Where a peer is still ahead',
  peerTable(runs),
  '## Under load',
  load.trim(),
  ...runs.flatMap(section),
];
const [prose] = readFileSync(page, 'utf8').split(MARK);
writeFileSync(page, `${prose}${[MARK, ...parts].join('\n\n')}\n`);
writeFileSync(new URL('../docs/speed.svg', import.meta.url), chart(runs[0]));
