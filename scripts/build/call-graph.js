// Reads the compiler's assembly for x86-64 or arm64: the stack frame of each function, and what it
// may call. Every estimate errs on the high side, and an instruction that it cannot judge throws.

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
const INNER_LABEL = /^\.?L(BB|tmp|func_|loh|CPI|JTI|exception)|^\d+$/;
const NAME = /[A-Za-z_.][\w.$]*/g;

/**
 * How far an instruction lowers the stack pointer.
 *
 * @param {string} line @param {string} before the line before it @returns {number}
 */
function growth(line, before) {
  /** @param {RegExp} pattern */
  const number = (pattern) => {
    const [, digits, shift] = line.match(pattern) ?? [];
    return digits ? Number(digits) << Number(shift ?? 0) : undefined;
  };
  if (line.startsWith('pushq ')) return 8;
  // Windows passes the size of a large frame through `__chkstk`, and then states it.
  if (before === 'subq %rax, %rsp') return number(/^\.seh_stackalloc (\d+)/) ?? unknown(before);
  // A loop that probes a large frame has its end in `r11` or `x9`, as has arm64 before it aligns.
  if (before === 'movq %rsp, %r11') return number(/^subq \$(\d+), %r11$/) ?? unknown(line);
  const bytes =
    number(/^subq \$(\d+), %rsp$/) ??
    number(/^(?:andq|addq) \$-(\d+), %rsp$/) ??
    number(/^sub (?:sp|x9), sp, #(\d+)(?:, lsl #(\d+))?$/) ??
    (before.startsWith('sub x9, sp') ? number(/^sub x9, x9, #(\d+)$/) : undefined) ??
    number(/\[sp, #-(\d+)\]!$/);
  if (bytes !== undefined) return bytes;
  const mask = line.match(/^and (?:sp|x9), x9, #(0x\w+)$/)?.[1];
  if (mask && /^sub x9, (sp|x9)/.test(before)) return Number(2n ** 64n - BigInt(mask));
  const isWrite = /^(?!cmp)\w+ (sp,|.*, %rsp$)/.test(line);
  const isKnown =
    /^(addq \$\d+|subq \$-\d+|subq %rax|movq %rbp|leaq -?\d*\(%rbp\)), %rsp$/.test(line) ||
    /^(add sp, sp, #|mov sp, x2?9|sub sp, x29, #)/.test(line);
  return isWrite && !isKnown ? unknown(line) : 0;
}

/** @param {string} line @returns {never} */
function unknown(line) {
  throw new Error(`cannot tell how \`${line}\` moves the stack pointer`);
}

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
      .replace(/(# |\/\/|;).*/, '')
      .replace(/\s+/g, ' ')
      .trim();
    const label = line.match(/^"?([\w.$@]+)"?:$/)?.[1];
    const [, alias, original] = line.match(/^(?:\.set )?([\w.$]+)(?: =|,) ([\w.$]+)/) ?? [];
    if (alias) {
      items.set(alias, { ...blank(), isCode: true, frameBytes: 0, calls: new Set([original]) });
    } else if (label && !INNER_LABEL.test(label)) {
      items.set(label, blank());
      item = skipped.test(label) ? undefined : items.get(label);
    } else if (item && line && !label) {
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
  if (isDirective && !['.quad', '.xword'].includes(operation)) return;
  item.isCode ||= !isDirective;
  const isTransfer = /^(callq|j\w+|bl?|b\.\w+|[ct]bn?z)$/.test(operation);
  for (const name of line.slice(operation.length).match(NAME) ?? []) {
    item[isTransfer ? 'calls' : 'mentions'].add(name);
  }
  item.callsPointer ||= /^((rex64 )?(callq|jmpq) \*(?!.*\(%rip\))|bl?r )/.test(line);
}
