// Results as Markdown tables.

import { missesFloor, speed } from '../report.js';
import { SIZES, sizeName } from '../workload.js';

/** @typedef {import('../report.js').HostResult} Result */
/** @typedef {Result & import('../report.js').Comparison} Race */

const COLUMNS = SIZES.map(sizeName);
const SIZE = new RegExp(`, (${COLUMNS.join('|')})(?=,|$)`);

/** Peers that do other work than ours, and so are no library to choose in its place. */
const YARDSTICK = /^(our |a fresh|sync,|TypedArray|one call|seal|open)| (ChaCha\S*|AES-\d+-GCM)$/;
/** A ratio above this may be the drift of one run. */
const LEVEL = 0.9;

/** For suites whose algorithms also have rows elsewhere. @type {Record<string, string>} */
const SUITE_NOTES = { 'node-crypto': ', adapter' };

/** @template T @param {T[]} items @param {(item: T) => string} key @returns {T[][]} */
function grouped(items, key) {
  return [...new Set(items.map(key))].map((name) => items.filter((item) => key(item) === name));
}

/** @param {string[]} header @param {string[][]} rows */
function markdown(header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  return rows.length > 0 ? lines.join('\n') : '';
}

/** @param {Result[]} results @returns {Race[]} */
export const racesIn = (results) => /** @type {Race[]} */ (results.filter((it) => 'ratio' in it));

/** @param {Race[]} races */
const worstOf = (races) =>
  races.toSorted((a, b) => +missesFloor(b) - +missesFloor(a) || a.ratio - b.ratio)[0];

/** @param {Race} race */
const sizeOf = ({ name }) => name.match(SIZE)?.[1];

/** @param {Race} race */
const workOf = ({ name }) => name.replace(SIZE, '');

/** @param {Result} result */
const placeOf = ({ host, engine }) => (host === 'node26' ? engine : `${host}, ${engine}`);

/** @param {number} ratio */
export const ratioText = (ratio) => ratio.toFixed(ratio < 2 ? 2 : ratio < 10 ? 1 : 0);

/** @param {Result} result @param {string} text */
const marked = (result, text) => (missesFloor(result) ? `**${text}**` : text);

/** @param {Race | undefined} race */
const cell = (race) => (race ? marked(race, ratioText(race.ratio)) : '');

/** @param {Race[]} races */
const cellsBySize = (races) =>
  COLUMNS.map((size) => cell(worstOf(races.filter((race) => sizeOf(race) === size))));

/** @param {Race[]} races of one host and engine @param {import('./selection.js').Line[]} lines */
export function sizeTable(races, lines) {
  const rows = lines.map(([work, peer]) => {
    const line = races.filter((race) => workOf(race) === work && race.peer === peer);
    const longest = line.find((race) => sizeOf(race) === COLUMNS.at(-1));
    const rate = longest ? (longest.bytes / longest.ourNs).toPrecision(2) : '';
    return [work.replace(' encrypt', ''), peer, ...cellsBySize(line), rate];
  });
  return markdown(['Work', 'Peer', ...COLUMNS, 'GB/s'], rows);
}

/** @param {Race[]} races */
export function singleTable(races) {
  const rows = races.map((race) => {
    const ours = speed(race.bytes, race.ourNs);
    return [placeOf(race), race.name, race.peer, cell(race), ours];
  });
  return markdown(['Where', 'Work', 'Peer', 'Ratio', 'Ours'], rows);
}

/** One work to a row, at the worse of its directions, with hosts as columns. @param {Race[]} races */
export function hostTable(races) {
  const hosts = grouped(races, ({ host }) => host).map(([first]) => first);
  /** @param {Race} race */
  const labelOf = ({ name, peer }) =>
    name.replace(/ (en|de)cryptAsync|, 1 MiB, 8 in flight|, 1 in flight/g, '') +
    (peer === 'WebCrypto' ? ', beside WebCrypto' : '');
  const rows = grouped(races, labelOf).map((line) => [
    labelOf(line[0]),
    ...hosts.map(({ host }) => cell(worstOf(line.filter((race) => race.host === host)))),
  ]);
  return markdown(['Work', ...hosts.map(({ runtime }) => runtime.split('.')[0])], rows);
}

/** Sizes, stalls and peaks of memory, each at its worst. @param {Result[]} results */
export function limitTable(results) {
  const figures = results.flatMap((it) => ('value' in it && it.floor !== undefined ? [it] : []));
  const kinds = grouped(figures, ({ name, unit, floor }) =>
    [name.split(',')[0], unit, floor].join(),
  );
  const rows = kinds.map((same) => {
    const worst = same.reduce((most, figure) => (figure.value > most.value ? figure : most));
    const { name, value, unit, floor } = worst;
    return [name, marked(worst, `${value.toFixed(1)} ${unit}`), `${floor}`];
  });
  return markdown(['Measure', 'Result', 'Limit'], rows);
}

/** @param {Race} race */
const isLost = (race) => missesFloor(race) || (race.ratio < LEVEL && !YARDSTICK.test(race.peer));

/**
 * Each algorithm that loses a race or misses a floor, with the worst of its directions and forms:
 * one table for those that were run at several sizes, and one for the rest.
 *
 * @param {Race[]} races @returns {string[]}
 */
export function lostTables(races) {
  /** @param {Race} race */
  const algorithmOf = (race) => race.name.split(/[ ,]/)[0];
  const lines = grouped(races, (race) =>
    [placeOf(race), race.suite, algorithmOf(race), race.peer, !sizeOf(race)].join(),
  ).filter((line) => line.some(isLost));
  /** @param {Race[]} line */
  const hasSizes = (line) => new Set(line.map(sizeOf)).size > 1;

  const bySize = lines.filter(hasSizes).map((line) => {
    const [first] = line;
    const work = `${algorithmOf(first)}${SUITE_NOTES[first.suite] ?? ''}`;
    return [placeOf(first), work, first.peer, ...cellsBySize(line)];
  });
  const others = lines
    .filter((line) => !hasSizes(line))
    .map(worstOf)
    .map((race) => [placeOf(race), race.name, race.peer, cell(race)]);
  return [
    markdown(['Where', 'Work', 'Peer', ...COLUMNS], bySize),
    markdown(['Where', 'Work', 'Peer', 'Ratio'], others),
  ];
}
