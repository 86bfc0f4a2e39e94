// The probes for 64-bit Arm, where the addon runs under qemu. See `arm.s`.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** The bytes that `record` has taken from the stack when it fetches its value. */
const PUSHED = 32;

/** @param {string} register @returns {string} an instruction that copies it to x0 */
function fetch(register) {
  if (register === 'sp') return `add x0, sp, ${PUSHED}`;
  const move = { x: 'mov x0', w: 'mov w0', d: 'fmov x0', s: 'fmov w0' }[register[0]];
  if (!move) throw new Error(`no probe can read ${register}`);
  return `${move}, ${register}`;
}

/**
 * Other branches have one target, so these records give the whole sequence of instructions.
 *
 * @param {import('./programs.js').Instruction} instruction
 * @returns {string[] | undefined} assembly that records what matters, and then does the same
 */
function probe({ address, bytes, mnemonic, operands, base }) {
  const text = operands.join();
  if (/\b[zp]\d/.test(text) || /^(dc|cpy|set[pme])/.test(mnemonic)) {
    throw new Error(`there is no probe for ${mnemonic} ${text}`);
  }
  const record = (/** @type {string} */ value) => `record ${address}, ${value}`;
  const next = `b image + ${address + 4} - START`;
  if (/^(b\.|[ct]bn?z)/.test(mnemonic)) {
    const target = base + Number.parseInt(operands.at(-1) ?? '', 16);
    const branch = `${mnemonic} ${[...operands.slice(0, -1), '1f'].join()}`;
    const taken = `b image + ${target} - START`;
    return [branch, record('mov x0, 0'), next, '1:', record('mov x0, 1'), taken];
  }

  // A lane's number is in brackets too, but it is no register.
  /** @type {string[] | null | undefined} */
  let registers = text.match(/\[[a-z].*?\]/)?.[0].match(/\b([xw]\d+|sp)\b/g);
  if (/^([usf]div|fsqrt)$/.test(mnemonic)) registers = operands.slice(1);
  else if (/^(bl?r|ret)(a[ab]z?)?$/.test(mnemonic)) registers = [operands[0] ?? 'x30'];
  return registers?.map(fetch).map(record).concat(`.inst 0x${bytes}`, next);
}

/** @type {import('./link.js').Processor} */
export const arm = {
  prefix: 'aarch64-linux-gnu-',
  syntax: [],
  runtime: 'arm.s',
  targets: { 'neon+aes': 48, neon: 24, portable: 6 },

  instrument(instructions) {
    const probes = instructions.map((it) => ({ ...it, lines: probe(it) })).filter((it) => it.lines);
    return {
      code: probes.map(({ address, lines }) => `probe${address}: ${lines?.join('\n')}`),
      patches: probes.map(({ address }) => ({ address, length: 4, code: `b probe${address}` })),
      recorded: probes,
    };
  },

  // All of the core, but for detection, the ways into it, and bcrypt, whose first step already reads
  // at secret addresses.
  isWanted: ({ owner: { name } }) =>
    /^<?(fleetcipher_core|sha\d)::/.test(name) && !/::(detect::|enter_|bcrypt::)/.test(name),

  async run(program, args) {
    const running = promisify(execFile)('qemu-aarch64', ['-cpu', 'max', program, ...args], {
      maxBuffer: 2 ** 30,
    });
    const { stdout, stderr, code } = await running.catch((failure) => failure);
    if (code === 'ENOENT') throw new Error('this check needs qemu: see .ci/setup/checks.sh');
    return stdout + stderr;
  },
};
