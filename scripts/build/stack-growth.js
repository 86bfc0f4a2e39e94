// How far one line of assembly lowers the stack pointer, on x86 and Arm of 64 and 32 bits. A line
// that moves it in a way that is not known here throws.

/** Each has the bytes as its first group, and any shift of them as its second. */
const LOWERING = [
  /^sub[lq] \$(\d+), %[er]sp$/,
  /^(?:and|add)[lq] \$-(\d+), %[er]sp$/,
  /^sub(?:w|\.w)? (?:sp, )?sp, #(\d+)(?:, lsl #(\d+))?$/,
  /^bic sp, sp, #(\d+)$/,
  /\[sp, #-(\d+)\]!$/,
  // Before arm64 aligns a frame, or probes it in a loop, it works out the frame's end in a register.
  /^sub x(?:9|15), sp, #(\d+)(?:, lsl #(\d+))?$/,
];

/** These raise it, or set it to what an earlier line was counted for. */
const HARMLESS = [
  /^(add[lq] \$\d+|sub[lq] \$-\d+|subq %rax|mov[lq] %[er]bp|lea[lq] -?\d*\(%[er]bp\)), %[er]sp$/,
  /^(add\S* (sp, )?sp, #|mov sp, (x2?9|r4|r11)$|sub sp, (x29|r11), #)/,
  /^(cmp|ldm\S* sp,|stm\S* sp,)/,
];

/** @param {string} line @param {string} before the line before it @returns {number} bytes */
export function growth(line, before) {
  /** @param {RegExp} pattern */
  const number = (pattern) => {
    const [, digits, shift] = line.match(pattern) ?? [];
    return digits ? Number(digits) << Number(shift ?? 0) : undefined;
  };
  if (line.startsWith('pushq ')) return 8;
  if (line.startsWith('pushl ')) return 4;
  if (/^v?push\S* \{/.test(line)) return line.split(',').length * (line[0] === 'v' ? 8 : 4);
  // Windows passes the size of a large frame through `__chkstk`: on arm64 in `x15`, in units of 16.
  if (before === 'subq %rax, %rsp') return number(/^\.seh_stackalloc (\d+)/) ?? unknown(before);
  if (line === 'bl __chkstk')
    return 16 * Number(before.match(/^mov x15, #(\d+)$/)?.[1] ?? unknown(line));
  if (before === 'bl __chkstk' && line === 'sub sp, sp, x15, lsl #4') return 0;
  // A loop that probes a large frame on x86 has its end in `r11` or `eax`.
  if (before === 'movq %rsp, %r11') return number(/^subq \$(\d+), %r11$/) ?? unknown(line);
  const bytes =
    LOWERING.map(number).find((it) => it !== undefined) ??
    (before === 'movl %esp, %eax' ? number(/^subl \$(\d+), %eax$/) : undefined) ??
    (before.startsWith('sub x9, sp') ? number(/^sub x9, x9, #(\d+)$/) : undefined) ??
    alignment(line, before);
  if (bytes !== undefined) return bytes;
  const isWrite = /^\S+ (sp[,!]|.*, %[er]sp$)/.test(line);
  return isWrite && !HARMLESS.some((it) => it.test(line)) ? unknown(line) : 0;
}

/**
 * Arm aligns a frame by clearing the low bits of the stack pointer, or of a copy of it.
 *
 * @param {string} line @param {string} before @returns {number | undefined}
 */
function alignment(line, before) {
  const mask = line.match(/^and (?:sp|x9), x(?:9|15), #(0x\w+)$/)?.[1];
  if (mask && /^(sub x9, x9|(sub|add) x(9|15), sp)/.test(before))
    return Number(2n ** 64n - BigInt(mask));
  const [, register, bits] = line.match(/^bfc (sp|r4), #0, #(\d+)$/) ?? [];
  return register === 'sp' || (register && before === 'mov r4, sp') ? 2 ** Number(bits) : undefined;
}

/** @param {string} line @returns {never} */
function unknown(line) {
  throw new Error(`cannot tell how \`${line}\` moves the stack pointer`);
}
