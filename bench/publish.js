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

/** The parts of a row's name that become columns, or the two halves of a cell. */
const SIZE = /(?:,| x) (\d+ (?:B|KiB|MiB|GiB))/;
const DIRECTION = /(en|de)crypt(?=Async| |,|$)/;

/** @param {Result} result */
function figure(result) {
  const text =
    'ratio' in result
      ? result.ratio.toPrecision(3)
      : `${result.value.toFixed(result.unit === 'KB' ? 2 : 1)} ${result.unit}`;
  return missesFloor(result) ? `**${text}**` : text;
}

/** Encrypting and decrypting one size. @param {Result[]} results */
function cell(results) {
  const floor = results.find(({ floor }) => floor !== undefined)?.floor;
  return `${results.map(figure).join(' / ')}${floor ? ` (${floor})` : ''}`;
}

/** @param {string[]} header @param {string[][]} rows */
function markdown(header, rows) {
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

/** A line for each work and peer, and a column for each size. @param {Result[]} results */
function tables(results) {
  const races = results.filter((result) => 'ratio' in result);
  const others = results.filter((result) => !('ratio' in result));
  /** @param {Result} result */
  const sizeOf = ({ name }) => name.match(SIZE)?.[1] ?? 'Ratio';
  /** @param {Result} result */
  const workOf = ({ name }) =>
    name
      .replace(SIZE, (size) => (size.startsWith(' x') ? ' at a time' : ''))
      .replace(DIRECTION, '')
      .replace(' Async', ' async')
      .replace(/ +(,| |$)/g, '$1');

  const sizes = [...new Set(races.toSorted((a, b) => a.bytes - b.bytes).map(sizeOf))];
  const lines = grouped(races, (race) => `${workOf(race)} | ${'peer' in race && race.peer}`).map(
    ([title, same]) => {
      const longest = /** @type {import('./report.js').Comparison} */ (
        same.find((race) => sizeOf(race) === sizeOf(same[same.length - 1]))
      );
      const cells = sizes.map((size) => cell(same.filter((race) => sizeOf(race) === size)));
      return [title, ...cells, speed(longest.bytes, longest.ourNs)];
    },
  );
  return [
    races.length > 0 && markdown(['Work', 'Peer', ...sizes, 'Ours'], lines),
    others.length > 0 &&
      markdown(
        ['Measure', 'Result'],
        others.map((other) => [other.name, cell([other])]),
      ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** @param {Run} run */
function section({ cpu, runtime, results }) {
  const floors = results.filter(({ floor }) => floor !== undefined);
  const parts = grouped(results, ({ suite, engine, isa }) => `${suite} on ${engine} (${isa})`)
    .sort(([a], [b]) => a.split(' ')[0].localeCompare(b.split(' ')[0]))
    .map(([title, rows]) => {
      const missed = rows.filter(missesFloor).length;
      const summary = `<summary>${title}${missed ? `: ${missed} below the floor` : ''}</summary>`;
      return `<details>${summary}\n\n${tables(rows)}\n\n</details>`;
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
