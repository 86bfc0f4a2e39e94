// Writes one run of the benchmark into docs/performance.md, the chart and the README.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, release, type } from 'node:os';
import { floorsMet, missesFloor, speed } from '../report.js';
import { sizeName } from '../workload.js';
import { chart } from './chart.js';
import { HEADLINE, NATIVE, PORTABLE, SINGLE } from './selection.js';
import {
  hostTable,
  limitTable,
  lostTables,
  racesIn,
  ratioText,
  singleTable,
  sizeTable,
} from './tables.js';

/** @typedef {import('./tables.js').Race} Race */
/** @typedef {{ results: import('./tables.js').Result[], load?: string }} Run */

/** @param {string} path */
const inProject = (path) => new URL(`../../${path}`, import.meta.url);

const LAST_RUN = inProject('target/bench.json');
const MAIN_HOST = 'node26';

/** `run` in the place of its like in the last run. @param {Run} run @returns {Run} */
function merged({ results, load }) {
  if (!existsSync(LAST_RUN)) throw new Error('Run the whole benchmark with --publish first.');
  /** @type {Run} */
  const last = JSON.parse(readFileSync(LAST_RUN, 'utf8'));
  const entries = [...last.results, ...results].map((it) => {
    const key = [it.host, it.engine, it.suite, it.name, 'peer' in it && it.peer].join();
    return /** @type {const} */ ([key, it]);
  });
  return { results: [...new Map(entries).values()], load: load ?? last.load };
}

/** Replaces what stands between `<!-- name -->` and `<!-- /name -->`. @param {string} path @param {Record<string, string>} parts */
function fill(path, parts) {
  let page = readFileSync(inProject(path), 'utf8');
  for (const [name, text] of Object.entries(parts)) {
    const place = new RegExp(`<!-- ${name} -->.*<!-- /${name} -->`, 's');
    if (!place.test(page)) throw new Error(`${path} has no place for "${name}"`);
    page = page.replace(place, () => `<!-- ${name} -->\n\n${text.trim()}\n\n<!-- /${name} -->`);
  }
  writeFileSync(inProject(path), page);
}

/** @param {Race[]} races of the main host */
function headline(races) {
  const lines = HEADLINE.map(([engine, name, peer, algorithm]) => {
    const race = races.find((it) => it.engine === engine && it.name === name && it.peer === peer);
    if (!race) throw new Error(`no result for ${name} beside ${peer} on ${engine}`);
    const { bytes, ourNs, ratio } = race;
    const figures = `${speed(bytes, ourNs)}, ${ratioText(ratio)} times the speed of ${peer}`;
    return `- ${algorithm}, ${sizeName(bytes)}, ${engine} engine: ${figures}.`;
  });
  return lines.join('\n');
}

/** @param {Run} run @param {boolean} isPart whether the rest is to come from the last run */
export function publish(run, isPart) {
  const { results, load = '' } = isPart ? merged(run) : run;
  writeFileSync(LAST_RUN, JSON.stringify({ results, load }));

  const races = racesIn(results);
  const main = races.filter(({ host }) => host === MAIN_HOST);
  const [native, wasm, js] = ['native', 'wasm', 'js'].map((name) =>
    main.filter(({ engine }) => engine === name),
  );
  if (native.length === 0) throw new Error(`There are no native results for ${MAIN_HOST}.`);
  const processor = `${cpus()[0].model}, ${availableParallelism()} cores, ${native[0].isa}`;
  const floors = [
    ...new Set(results.filter(({ floor }) => floor).map(({ runtime }) => runtime)),
  ].map((name) => `${floorsMet(results.filter(({ runtime }) => runtime === name))} on ${name}`);
  /** @param {Race} race */
  const isSelected = ({ host, engine, name, peer }) =>
    SINGLE.some((pattern) => pattern.test([host, engine, name, peer].join(', ')));
  /** @param {Race} race */
  const isAsync = ({ suite }) => suite === 'async';
  /** The page says in words that these lose. @param {Race} race */
  const isPortableAes = ({ engine, suite, name }) =>
    engine === 'js' && (suite === 'aes' || (suite === 'hermes' && !name.includes('chacha')));
  const leastAes = Math.min(...races.filter(isPortableAes).map(({ ratio }) => ratio));
  /** @param {Race} race */
  const isToldInWords = (race) =>
    !missesFloor(race) &&
    (isPortableAes(race) || (race.engine !== 'native' && race.peer === 'Buffer'));

  fill('docs/performance.md', {
    machine: `${processor}; ${type()} ${release().split('-')[0]}. Floors met: ${floors.join('; ')}.`,
    native: sizeTable(native, NATIVE),
    wasm: sizeTable(wasm, PORTABLE),
    js: sizeTable(js, PORTABLE),
    async: hostTable(races.filter(isAsync)),
    single: singleTable(races.filter(isSelected)),
    limits: `${limitTable(results)}\n\n${load.slice(load.indexOf('|'))}`,
    lost: [
      `JavaScript with lookup tables is faster than the js engine's AES, whose least ratio in any mode is ${ratioText(leastAes)}.`,
      ...lostTables(races.filter((race) => !isToldInWords(race) && !isAsync(race))),
    ].join('\n\n'),
  });
  writeFileSync(inProject('docs/speed.svg'), chart(main, `${processor}; ${main[0].runtime}`));
  fill('README.md', { speed: `On ${main[0].runtime} (${processor}):\n\n${headline(main)}` });
}
