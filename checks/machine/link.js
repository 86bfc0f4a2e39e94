// Joins the tracer, an addon and the probes for both into one static program, as a loader would.
//
//   below 6 MiB      the tracer and the addon, and behind them the probes
//   15 to 32 MiB     on x86-64, the stack and the table of `x86.s`
//   32 to 240 MiB    the tracer's `Space`

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from '../support/bochs.js';
import { checksFolder } from '../support/runner.js';
import { instructionsOf, readElf } from './programs.js';

/**
 * @typedef {import('./programs.js').Instruction} Instruction
 * @typedef {import('./programs.js').Program} Program
 *
 * @typedef {object} Probes
 * @property {string[]} code assembly to add
 * @property {{ address: number, length: number, code: string }[]} patches to the code, in order
 * @property {Instruction[]} recorded the instructions that leave a record
 *
 * @typedef {object} Processor
 * @property {string} prefix of its binutils
 * @property {string[]} syntax for `objdump`
 * @property {string} runtime the assembly that its probes rest on
 * @property {Record<string, number>} targets those of `cases/src/target.rs`, and how many messages
 *   each algorithm gets on them
 * @property {(instructions: Instruction[]) => Probes} instrument
 * @property {(instruction: Instruction) => boolean} isWanted whether the cases should reach it
 * @property {(program: string, args: string[]) => Promise<string>} run
 */

const PAGE = 1 << 16;
const SPACE = 32 << 20;

/** What else may see a secret: the string functions that the addon imports, and the controls. */
const PROBED_IN_TRACER = /^(mem|bcmp|bzero)|::CONTROLS::/;

/** @param {Program} program @param {string} name */
function addressOf({ symbols }, name) {
  const address = symbols.get(name);
  if (address === undefined) throw new Error(`there is no symbol ${name}`);
  return address;
}

/**
 * Both programs in one image, with the addon's imports bound to the tracer.
 *
 * @param {Program} host @param {number} start its address
 * @param {Program} addon @param {number} base its address
 */
function bind(host, start, addon, base) {
  const image = Buffer.concat([Buffer.concat([host.image], base - start), addon.image]);
  /** @param {number} at @param {number} address */
  const point = (at, address) => image.writeBigUInt64LE(BigInt(address), at - start);
  for (const { at, name, offset } of addon.relocations) {
    const standIn = name?.startsWith('napi_') ? 'napi_other' : 'missing';
    point(base + at, name ? (host.symbols.get(name) ?? addressOf(host, standIn)) : base + offset);
  }
  point(addressOf(host, 'entry'), base + addressOf(addon, 'napi_register_module_v1'));
  return image;
}

/**
 * Assembly for the file `image`, with patches in place of some of its bytes.
 *
 * @param {number} start its address @param {Probes['patches']} patches
 */
function patchedImage(start, patches) {
  let done = 0;
  const lines = patches.flatMap(({ address, length, code }) => {
    const [from, count] = [done, address - start - done];
    done += count + length;
    return count > 0 ? [`.incbin "image", ${from}, ${count}`, code] : [code];
  });
  return ['image:', ...lines, `.incbin "image", ${done}`];
}

/**
 * @param {Processor} processor @param {string} tracer its path @param {Program} addon
 * @param {string} cwd the folder to work in
 * @returns {{ program: string, recorded: Instruction[] }}
 */
export function link(processor, tracer, addon, cwd) {
  const host = readElf(tracer, processor);
  const { address: start, entry } = load(readFileSync(tracer));
  const base = start + Math.ceil(host.image.length / PAGE) * PAGE;
  const { code, patches, recorded } = processor.instrument([
    ...instructionsOf(host, 0).filter(({ owner }) => PROBED_IN_TRACER.test(owner.name)),
    ...instructionsOf(addon, base),
  ]);
  const source = [
    ...patchedImage(start, patches),
    `.set START, ${start}`,
    `.set MAIN, image + ${entry - start}`,
    `.set CURSOR, ${addressOf(host, 'cursor')}`,
    // An emulator is slow to write to a page that holds code.
    `.balign ${PAGE}`,
    `.include "${join(checksFolder, 'machine', processor.runtime)}"`,
    ...code,
  ];

  writeFileSync(join(cwd, 'image'), bind(host, start, addon, base));
  writeFileSync(join(cwd, 'program.s'), `${source.join('\n')}\n`);
  execFileSync(`${processor.prefix}as`, ['-o', 'program.o', 'program.s'], { cwd });
  const sections = [`-Ttext=${start.toString(16)}`, `-Tbss=${SPACE.toString(16)}`];
  const flags = ['-N', '--no-warn-rwx-segments', '-z', 'noexecstack', ...sections];
  execFileSync(`${processor.prefix}ld`, [...flags, '-o', 'program', 'program.o'], { cwd });
  return { program: join(cwd, 'program'), recorded };
}
