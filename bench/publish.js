// Rewrites the figures in docs/performance.md, and the chart, from the benchmark's `--json` output.
//
//   node bench/publish.js RESULTS.json [MORE.json...]

import { readFileSync, writeFileSync } from 'node:fs';
import { chart } from './chart.js';
import { missesFloor, speed } from './report.js';

/** @typedef {import('./report.js').Result} Result */
/** @typedef {{ cpu: string, runtime: string, results: Result[] }} Run */

const page = new URL('../docs/performance.md', import.meta.url);
const MARK = '<!-- Everything below is written by bench/publish.js. -->';

/** @template T @param {T[]} items @param {(item: T) => string} key @returns {[string, T[]][]} */
function grouped(items, key) {
  return [...new Set(items.map(key))].map((name) => [
    name,
    items.filter((item) => key(item) === name),
  ]);
}

/** @param {Result} result */
function verdict(result) {
  const value =
    'ratio' in result
      ? `${result.ratio.toFixed(2)}× ${result.peer}`
      : `${result.value.toFixed(1)} ${result.unit}`;
  if (result.floor === undefined) return value;
  return missesFloor(result)
    ? `**${value} (floor ${result.floor})**`
    : `${value} (${result.floor})`;
}

/** A line for each piece of work. @param {Result[]} results */
function table(results) {
  const lines = grouped(results, ({ name }) => name).map(([name, same]) => {
    const [first] = same;
    const ours = 'ratio' in first ? speed(first.bytes, first.ourNs) : '';
    return `| ${name} | ${ours} | ${same.map(verdict).join(', ')} |`;
  });
  return ['| Work | Ours | Result (floor) |', '| --- | ---: | --- |', ...lines].join('\n');
}

/** @param {Run} run */
function section({ cpu, runtime, results }) {
  const floors = results.filter(({ floor }) => floor !== undefined);
  const parts = grouped(results, ({ suite, engine, isa }) => `${suite} on ${engine} (${isa})`)
    .sort(([a], [b]) => a.split(' ')[0].localeCompare(b.split(' ')[0]))
    .map(([title, rows]) => {
      const missed = rows.filter(missesFloor).length;
      const summary = `<summary>${title}${missed ? `: ${missed} below the floor` : ''}</summary>`;
      return `<details>${summary}\n\n${table(rows)}\n\n</details>`;
    });
  const met = floors.length - floors.filter(missesFloor).length;
  return [`## ${runtime}`, `${cpu}. ${met} of ${floors.length} floors are met.`, ...parts].join(
    '\n\n',
  );
}

/** @type {Run[]} */
const runs = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file, 'utf8')));
if (runs.length === 0) {
  console.error('Usage: node bench/publish.js RESULTS.json [MORE.json...]');
  process.exit(2);
}
const [prose] = readFileSync(page, 'utf8').split(MARK);
writeFileSync(page, `${prose}${[MARK, ...runs.map(section)].join('\n\n')}\n`);
writeFileSync(new URL('../docs/speed.svg', import.meta.url), chart(runs[0]));
