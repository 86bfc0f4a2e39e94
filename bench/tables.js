// The benchmark's results as Markdown. Rows that differ only in cipher, direction or size share a line.

import { missesFloor, speed } from './report.js';

/** @typedef {import('./report.js').Result} Result */
/** @typedef {Result & import('./report.js').Comparison} Race */

const SIZE = /(?:,| x) (\d+ (?:B|KiB|MiB|GiB))/;
const DIRECTION = / ?\b(?:en|de)crypt(?=Async| |,|$)/;
/** Yardsticks that do other work than ours, and so are no library to choose in its place. */
const YARDSTICK =
  /^(our |a fresh|sync,|TypedArray|one call|seal|open)| (ChaCha\S*|AES-\d+-GCM|slices)$/;
const MOST_NAMES = 4;

/** @template T @param {T[]} items */
const distinct = (items) => [...new Set(items)];

/** @template T @param {T[]} items @param {(item: T) => string} key @returns {T[][]} */
function grouped(items, key) {
  return distinct(items.map(key)).map((name) => items.filter((item) => key(item) === name));
}

/** @param {string[]} header @param {string[][]} rows */
function markdown(header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  return rows.length > 0 ? lines.join('\n') : '';
}

/** @param {string[]} values in order */
const span = (values) => distinct([values[0], values.at(-1)]).join(' to ');

/** @param {Result[]} results @returns {Race[]} */
const racesIn = (results) => /** @type {Race[]} */ (results.filter((result) => 'ratio' in result));

/** @param {Race[]} races */
function work(races) {
  const hasBothWays = distinct(races.map(({ name }) => name.match(DIRECTION)?.[0])).length > 1;
  const names = distinct(
    races.map(({ name }) =>
      name
        .replace(SIZE, (size) => (size.startsWith(' x') ? ' at a time' : ''))
        .replace(DIRECTION, (direction) => (hasBothWays ? '' : direction))
        .replace(/(?<=gcm|cbc|ctr|1305)Async/, ' async'),
    ),
  );
  const shown = names.length > MOST_NAMES ? names.slice(0, MOST_NAMES - 1) : names;
  const rest = names.length - shown.length;
  return shown.join('; ') + (rest ? ` and ${rest} more` : '');
}

/** @param {Race[]} races */
function sizes(races) {
  const ordered = races.toSorted((a, b) => a.bytes - b.bytes);
  return span(ordered.flatMap(({ name }) => name.match(SIZE)?.[1] ?? []));
}

/** @param {Race[]} races */
function ratios(races) {
  const ordered = races.toSorted((a, b) => a.ratio - b.ratio);
  const text = span(ordered.map(({ ratio }) => ratio.toFixed(ratio < 10 ? 2 : 0)));
  return races.some(missesFloor) ? `**${text}**` : text;
}

/** The races that have a floor. Those below it get lines of their own. @param {Result[]} results */
export function floorTable(results) {
  const lines = grouped(racesIn(results), (race) =>
    [race.engine, race.isa, race.suite, race.peer, race.floor, missesFloor(race)].join(),
  ).map((races) => {
    const [{ engine, peer, floor }] = races;
    const { bytes, ourNs } = races.reduce((last, race) => (race.bytes > last.bytes ? race : last));
    const ours = work(races).includes(';') ? '' : speed(bytes, ourNs);
    return [engine, work(races), sizes(races), peer, ratios(races), `${floor}`, ours];
  });
  return markdown(['Engine', 'Work', 'Size', 'Peer', 'Ratio', 'Floor', 'Ours'], lines);
}

/** The sizes, stalls and peaks of memory. @param {Result[]} results */
export function limitTable(results) {
  const figures = results.flatMap((result) => ('ratio' in result ? [] : [result]));
  const lines = grouped(figures, ({ name }) => name.replace(/^(stall),.* (256 MiB)$/, '$1')).map(
    (same) => {
      const [{ name, unit, floor }] = same;
      const values = same.map(({ value }) => value).sort((a, b) => a - b);
      const text = `${span(values.map((value) => value.toFixed(unit === 'KB' ? 2 : 1)))} ${unit}`;
      return [
        name.replace(/^stall,.* (256 MiB)$/, 'longest stall during an async call of $1'),
        distinct(same.map(({ engine }) => engine)).join(', '),
        same.some(missesFloor) ? `**${text}**` : text,
        `${floor} ${unit}`,
      ];
    },
  );
  return markdown(['Measure', 'Engines', 'Result', 'At most'], lines);
}

/**
 * The races that another library wins by more than a run's drift, with or without a floor.
 *
 * @param {{ runtime: string, results: Result[] }[]} runs
 */
export function peerTable(runs) {
  const lines = runs.flatMap(({ runtime, results }) => {
    const lost = racesIn(results).filter(
      ({ ratio, peer }) => ratio < 0.95 && !YARDSTICK.test(peer),
    );
    return grouped(lost, ({ engine, suite, peer }) => [engine, suite, peer].join()).map((races) => {
      const [{ engine, peer }] = races;
      return [
        `${runtime.split(' ')[0]}, ${engine}`,
        work(races),
        sizes(races),
        peer,
        ratios(races),
      ];
    });
  });
  return markdown(['Where', 'Work', 'Size', 'Peer', 'Ratio'], lines);
}
