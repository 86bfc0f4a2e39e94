// The probes for x86-64, where the addon runs unchanged, a step at a time. See `x86.s`.

import { emulate } from '../support/bochs.js';

/** @type {Record<string, number>} */
const VECTOR_BYTES = { x: 16, y: 32, z: 64 };

/** @param {string} register @returns {string[]} */
function pushVector(register, bytes = VECTOR_BYTES[register[0]]) {
  const needsAvx512 = bytes === 64 || Number(register.slice(3)) > 15;
  const move = bytes === 8 ? 'movq' : needsAvx512 ? 'vmovdqu64' : 'vmovdqu';
  return [`sub rsp, ${bytes}`, `${move} [rsp], ${register}`];
}

/** The low `bits` of a general register or of memory. @param {string} operand */
function pushValue(operand) {
  if (!operand.includes('[')) return ['push 0', `mov [rsp], ${operand}`];
  if (/rip|rsp.*rax/.test(operand)) throw new Error(`no probe can read ${operand}`);
  const register = { Q: 'rax', D: 'eax', W: 'ax', B: 'al' }[operand[0]];
  const base = operand.includes('rsp') ? ['mov rax, [STEPPED_RSP]'] : [];
  const load = `mov ${register}, ${operand.replace('rsp', 'rax')}`;
  return ['push 0', 'push rax', ...base, load, `mov [rsp + 8], ${register}`, 'pop rax'];
}

/**
 * How much of a mask to record. The compiler leaves any bits beyond a vector's elements as they were.
 *
 * @param {string} mnemonic
 */
function maskSize(mnemonic) {
  if (/^v(pbroadcastq|movdq[au]64|p(gather|scatter)(q.|dq))$/.test(mnemonic)) return 'b';
  return /^v(pbroadcastd|movdq[au]32|p(gather|scatter)dd)$/.test(mnemonic) ? 'w' : 'q';
}

/**
 * What an instruction's timing or its use of memory depends on, but for `rip` and `rsp`.
 *
 * @param {import('./programs.js').Instruction} instruction
 * @returns {string[]} assembly that pushes those values
 */
function probe({ mnemonic, operands }) {
  if (/^(lea|nop)$/.test(mnemonic)) return [];
  if (/^(xlat|v?maskmov(q|dqu)|v?(div|sqrt)(p.|ss))$/.test(mnemonic)) {
    throw new Error(`there is no probe for ${mnemonic}`);
  }
  const text = operands.join();
  const lines = [];
  for (const [address] of text.matchAll(/\[.*?\]/g)) {
    for (const [register] of address.matchAll(/\b[g-z]\w+|\be\w+/g)) {
      if (register.includes('mm')) lines.push(...pushVector(register));
      else if (!/^r[si]p$/.test(register)) lines.push(...pushValue(register));
    }
  }
  if (text.includes('[')) {
    const mask = text.match(/\{(k\d)\}/)?.[1];
    if (mask) lines.push('push 0', `kmov${maskSize(mnemonic)} [rsp], ${mask}`);
    else if (mnemonic.includes('gather')) lines.push(...pushVector(operands[2]));
    else if (mnemonic.includes('maskmov')) lines.push(...pushVector(operands[1]));
    // The number of a bit can reach beyond the word that is named.
    else if (/^bt[crs]?$/.test(mnemonic) && !operands[1].startsWith('0x')) {
      lines.push(...pushValue(operands[1]));
    }
  }
  if (/^i?div$/.test(mnemonic)) {
    const isWide = /^(QWORD|r\w\w?$)/.test(operands[0]) && !/^r\d[dwb]$/.test(operands[0]);
    const dividend = isWide ? ['rdx', 'rax'] : ['edx', 'eax'];
    lines.push(...[...dividend, operands[0]].flatMap(pushValue));
  } else if (/^v?(div|sqrt)sd$/.test(mnemonic)) {
    lines.push(
      ...operands.slice(-2).flatMap((it) => (it[0] === 'x' ? pushVector(it, 8) : pushValue(it))),
    );
  }
  return lines;
}

/** @type {import('./link.js').Processor} */
export const x86 = {
  prefix: '',
  syntax: ['-Mintel', '--insn-width=15'],
  runtime: 'x86.s',
  targets: { 'avx512+vaes+ifma': 12, 'avx512+aes': 10, 'avx2+vaes': 10 },

  instrument(instructions) {
    /** The label of each distinct probe. @type {Map<string, string>} */
    const labels = new Map();
    const list = instructions.flatMap((instruction) => {
      const code = probe(instruction).join('; ');
      if (code && !labels.has(code)) labels.set(code, `probe${labels.size}`);
      return code ? [`.long ${instruction.address}, ${labels.get(code)}`] : [];
    });
    const probes = [...labels].map(([code, label]) => `${label}: ${code}; jmp record`);
    const code = [...probes, 'probe_list:', ...list, 'probe_list_end:'];
    return { code, patches: [], recorded: instructions };
  },

  // What Valgrind cannot run.
  isWanted: ({ mnemonic, operands }) =>
    /zmm|\bk\d|^sha|^v(aes|pclmul).*ymm/.test(`${mnemonic} ${operands}`),

  // A Skylake has AVX-512 without VAES, IFMA or the SHA instructions.
  run: (program, args) =>
    emulate(program, args.includes('avx512+aes') ? 'corei7_skylake_x' : 'tigerlake', args),
};
