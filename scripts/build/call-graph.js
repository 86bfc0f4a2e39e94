// Reads the compiler's assembly for x86 or Arm: the stack frame of each function, and what it may
// call. Every estimate errs on the high side.

import { growth } from './stack-growth.js';

/**
 * A function, or a piece of data such as a table of functions.
 *
 * @typedef {object} Item
 * @property {boolean} isCode
 * @property {number} frameBytes with the return address
 * @property {Set<string>} calls the names that it calls or jumps to
 * @property {Set<string>} mentions the names of which it takes or holds the address
 * @property {boolean} callsPointer
 */

/** Labels inside a function, as ELF, COFF and Mach-O spell them. */
const INNER_LABEL = /^\.?L(BB|tmp|func_|loh|CPI|JTI|PC|exception|\d+\$pb)|^\d+$/;
const NAME = /[A-Za-z_.][\w.$]*/g;

/** On 32-bit Arm a call or a jump may end in a condition of two letters, and in `.w`. */
const TRANSFER = /^(call[lq]|j\w+|bl?(\w\w)?(\.\w+)?|[ct]bn?z)$/;
const THROUGH_POINTER = /^((rex64 )?(call|jmp)[lq] \*(?!.*\(%rip\))|bl?r |blx|bx\w* (?!lr))/;

/**
 * @param {string} assembly @param {RegExp} skipped functions that move the stack pointer freely
 * @returns {Map<string, Item>} by mangled name
 */
export function readCallGraph(assembly, skipped) {
  /** @type {Map<string, Item>} */
  const items = new Map();
  /** @type {Item | undefined} */
  let item;
  let before = '';
  for (const text of assembly.split('\n')) {
    const line = text
      .replace(/(# |@ |\/\/|;).*/, '')
      .replace(/\s+/g, ' ')
      .trim();
    const label = line.match(/^"?([\w.$@]+)"?:$/)?.[1];
    const [, alias, original] = line.match(/^(?:\.set )?([\w.$]+)(?: =|,) ([\w.$]+)/) ?? [];
    if (alias) {
      items.set(alias, { ...blank(), isCode: true, frameBytes: 0, calls: new Set([original]) });
    } else if (label && !INNER_LABEL.test(label)) {
      items.set(label, blank());
      item = skipped.test(label) ? undefined : items.get(label);
    } else if (item && line && !label && line !== '.seh_nop') {
      take(item, line, before);
      before = line;
    }
  }
  // What is left is registers, inner labels and the C library, but never a function of Rust's.
  for (const { calls, mentions } of items.values()) {
    const lost = [...calls].find((name) => /^_+(ZN|R)/.test(name) && !items.has(name));
    if (lost) throw new Error(`cannot find ${lost}`);
    for (const names of [calls, mentions]) {
      for (const name of names) if (!items.has(name)) names.delete(name);
    }
  }
  return items;
}

/** @returns {Item} */
function blank() {
  return {
    isCode: false,
    frameBytes: 8,
    calls: new Set(),
    mentions: new Set(),
    callsPointer: false,
  };
}

/** @param {Item} item @param {string} line @param {string} before */
function take(item, line, before) {
  const [operation] = line.split(' ', 1);
  const isDirective = operation.startsWith('.');
  if (!isDirective || operation === '.seh_stackalloc') item.frameBytes += growth(line, before);
  if (isDirective && !['.quad', '.xword', '.long'].includes(operation)) return;
  item.isCode ||= !isDirective;
  const isTransfer = TRANSFER.test(operation);
  for (const name of line.slice(operation.length).match(NAME) ?? []) {
    item[isTransfer ? 'calls' : 'mentions'].add(name);
  }
  item.callsPointer ||= THROUGH_POINTER.test(line);
}
