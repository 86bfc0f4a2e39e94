// Proves from an addon's assembly that no work goes deeper into the stack than the addon scrubs
// afterwards. It follows every path, and so covers kernels and systems that cannot run here.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCallGraph } from './call-graph.js';
import { root } from './paths.js';

/** For the red zone of the deepest function, or for a call of `memcpy` or `memset` from there. */
const BELOW_LAST_FRAME = 128 + 8;

/** Names are mangled, with the length of each part before it. @param {string} wanted */
const otherFamilies = (wanted) => `5enter\\d+(?!${wanted})[a-z]`;
const SOFTWARE_AES = '(Sse|Neon|Portable).*vectorize';

/**
 * For each constant of `scrub/depth.rs`: where its work enters the core, the functions that the
 * conditions there rule out, and how many calls through pointers can be under way at once, if
 * not one.
 *
 * @type {Record<string, { entry: string, without?: string, pointers?: number }>}
 */
const WORK = {
  COPY: { entry: 'enter_copy' },
  ARX: { entry: 'enter_call', without: otherFamilies('chacha|salsa|poly1305') },
  GCM_INSTRUCTIONS: {
    entry: 'enter_call',
    without: `${otherFamilies('aes')}|${SOFTWARE_AES}|run_other_mode`,
  },
  AES_INSTRUCTIONS: { entry: 'enter_call', without: `${otherFamilies('aes')}|${SOFTWARE_AES}` },
  AES_SOFTWARE: { entry: 'enter_call', without: otherFamilies('aes') },
  AEGIS: { entry: 'enter_call', without: otherFamilies('aegis') },
  SHORT_HASH: { entry: 'enter_call', without: `${otherFamilies('hash')}|feed_batches` },
  LONG_HASH: {
    entry: 'enter_call',
    without: `${otherFamilies('hash')}|Avx(2|512).*vectorize`,
  },
  LONG_SHA512: { entry: 'enter_call', without: otherFamilies('hash') },
  TEXT: { entry: 'enter_call', without: otherFamilies('text') },
  MANY: { entry: 'enter_call', without: otherFamilies('many') },
  // A KDF, its hash function, and what feeds that.
  DEEPEST: { entry: 'enter_(any|call)', pointers: 3 },
};

/** @param {string} system @returns {Map<string, number>} what `scrub/depth.rs` gives each work */
function scrubbedBytes(system) {
  const source = readFileSync(join(root, 'crates/core/src/scrub/depth.rs'), 'utf8');
  const column = [/^linux-x64$/, /-(x64|ia32|arm)$/, /-arm64$/].findIndex((it) => it.test(system));
  if (column < 0) throw new Error(`cannot read the assembly of ${system}`);
  const constants = source.matchAll(/const (\w+): usize = by_system\(([\d, ]+)/g);
  return new Map([...constants].map(([, name, list]) => [name, Number(list.split(',')[column])]));
}

/**
 * @param {ReturnType<typeof readCallGraph>} graph @param {(typeof WORK)[string]} work
 * @returns {number} the bytes of stack that the work can use
 */
function deepest(graph, { entry, without, pointers = 1 }) {
  const entries = [...graph.keys()].filter((name) => name.match(`5scrub\\d+${entry}`));
  if (entries.length === 0) throw new Error(`the addon has no function ${entry}`);
  const items = new Map([...graph].filter(([name]) => !without || !name.match(without)));
  /** @param {Iterable<string>} names */
  const code = (names) => [...names].filter((name) => items.get(name)?.isCode);

  // A pointer can lead to any function whose address the work can come by.
  const [reached, pointedTo] = [new Set(entries), new Set()];
  for (const name of reached) {
    const { calls = [], mentions = [] } = items.get(name) ?? {};
    for (const other of [...calls, ...mentions]) reached.add(other);
    for (const other of code(mentions)) pointedTo.add(other);
  }

  const known = new Map();
  /** @param {string} name @param {number} left calls through pointers @returns {number} */
  function depth(name, left) {
    const [item, key] = [items.get(name), `${left} ${name}`];
    if (!item) return 0;
    if (!known.has(key)) {
      // Recursion meets this, and has no bound.
      known.set(key, Infinity);
      const named = code([...item.calls, ...item.mentions]).map((other) => depth(other, left));
      const unnamed = item.callsPointer && left > 0 ? [...pointedTo] : [];
      const below = Math.max(0, ...named, ...unnamed.map((other) => depth(other, left - 1)));
      known.set(key, item.frameBytes + below);
    }
    return known.get(key);
  }
  return Math.max(...entries.map((name) => depth(name, pointers))) + BELOW_LAST_FRAME;
}

/**
 * @param {string} system as in `linux-x64` @param {string} assembly
 * @returns {{ work: string, used: number, scrubbed: number }[]} in bytes
 */
export function measureStack(system, assembly) {
  const scrubbed = scrubbedBytes(system);
  const graph = readCallGraph(assembly, /9processor5scrub/);
  return Object.entries(WORK).map(([work, paths]) => {
    return { work, used: deepest(graph, paths), scrubbed: scrubbed.get(work) ?? 0 };
  });
}

/**
 * Throws if any work can outgrow its depth.
 *
 * @param {string} system @param {string} assembly @param {number} [factor] that it was built with
 */
export function checkStack(system, assembly, factor = 1) {
  const faults = measureStack(system, assembly)
    .filter(({ used, scrubbed }) => used > factor * scrubbed)
    .map(
      ({ work, used, scrubbed }) => `${work} is ${scrubbed}, but needs ${Math.ceil(used / factor)}`,
    );
  if (faults.length > 0) {
    throw new Error(
      `${system} would leave secrets on the stack. In scrub/depth.rs, ${faults.join('; ')}`,
    );
  }
}

/** For code that `readCallGraph` cannot read, such as that of other processors. */
const CAUTIOUS_FACTOR = 4;

/**
 * By how much a build from source must multiply the depths, for the frames that its compiler made.
 *
 * @param {string} system @param {string} assembly @returns {number}
 */
export function scrubFactor(system, assembly) {
  try {
    const ratios = measureStack(system, assembly).map(({ used, scrubbed }) => used / scrubbed);
    const factor = Math.ceil(Math.max(...ratios));
    return Number.isFinite(factor) ? factor : CAUTIOUS_FACTOR;
  } catch {
    return CAUTIOUS_FACTOR;
  }
}
