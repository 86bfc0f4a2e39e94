// What the tools say of a program: its instructions, its symbols and its relocations.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from '../support/bochs.js';

/**
 * @typedef {object} Instruction
 * @property {number} address in memory
 * @property {number} base what loading adds to the addresses in `operands`
 * @property {string} bytes in hexadecimal
 * @property {string} mnemonic without its prefixes
 * @property {string[]} operands
 * @property {{ name: string }} owner its function
 *
 * @typedef {object} Program
 * @property {Buffer} image as it is in memory
 * @property {string} listing its disassembly
 * @property {Map<string, number>} symbols
 * @property {{ at: number, name?: string, offset: number }[]} relocations each is a pointer to fill
 *   in: to the host's function `name`, or else to `offset` in the image
 */

/** @param {string} command @param {string[]} args @param {string} [input] */
const ask = (command, args, input) =>
  execFileSync(command, args, { input, encoding: 'utf8', maxBuffer: 2 ** 30 });

const hex = (/** @type {string} */ digits) => Number.parseInt(digits, 16);

/** @param {string} table from `nm` */
const readSymbols = (table) =>
  new Map([...table.matchAll(/^(\w+) \w (.*)$/gm)].map(([, at, name]) => [name, hex(at)]));

/** @param {string} file @param {import('./link.js').Processor} processor @returns {Program} */
export function readElf(file, { prefix, syntax }) {
  const table = ask('readelf', ['-rW', file]).matchAll(/^(\w+) +\w+ (R_\w+) +(\w+) ?(\w*)/gm);
  return {
    image: load(readFileSync(file)).image,
    listing: ask(`${prefix}objdump`, ['-dC', ...syntax, file]),
    symbols: readSymbols(ask('nm', [file])),
    relocations: [...table].map(([, at, type, value, name]) => {
      if (type.endsWith('_RELATIVE')) return { at: hex(at), offset: hex(value) };
      if (/_(GLOB_DAT|JUMP_SLOT)$/.test(type)) return { at: hex(at), name, offset: 0 };
      throw new Error(`${file} has a relocation of type ${type}`);
    }),
  };
}

/** By the LLVM tools that come with Rust. @param {string} file @returns {Program} */
export function readMachO(file) {
  const tools = join(ask('rustc', ['--print', 'target-libdir']).trim(), '..', 'bin');
  const objdump = (/** @type {string[]} */ ...args) =>
    ask(join(tools, 'llvm-objdump'), [...args, file]);

  const bytes = readFileSync(file);
  const segment = /vmaddr (\w+)\s+vmsize (\w+)\s+fileoff (\d+)\s+filesize (\d+)/g;
  let image = Buffer.alloc(0);
  for (const [, ...fields] of objdump('--private-headers').matchAll(segment)) {
    const [address, size, offset, length] = fields.map(Number);
    image = Buffer.concat([image], address + size);
    image.set(bytes.subarray(offset, offset + length), address);
  }
  const rebased = objdump('--macho', '--rebase').matchAll(/ 0x(\w+) +pointer$/gm);
  const bound = objdump('--macho', '--bind', '--lazy-bind').matchAll(/ 0x(\w+) .* _(\w+)$/gm);
  return {
    image,
    listing: ask('c++filt', ['--strip-underscore', '--no-verbose'], objdump('-d')),
    symbols: readSymbols(ask(join(tools, 'llvm-nm'), [file]).replaceAll(' _', ' ')),
    relocations: [
      ...[...rebased].map(([, at]) => ({ at: hex(at), offset: image.readUInt32LE(hex(at)) })),
      ...[...bound].map(([, at, name]) => ({ at: hex(at), name, offset: 0 })),
    ],
  };
}

/** @param {Program} program @param {number} base what loading adds @returns {Instruction[]} */
export function instructionsOf({ listing }, base) {
  const lines = listing.matchAll(/^\w+ <(.*)>:$|^ *(\w+):\s(.*?) *\t(.*)$/gm);
  let owner = { name: '' };
  return [...lines].flatMap(([, name, address, bytes, line]) => {
    if (name !== undefined) {
      owner = { name };
      return [];
    }
    if (/\(bad\)|<unknown>|^\.(inst|byte)/.test(line)) throw new Error(`${address}: ${line}`);
    const text = line.replace(/^((cs|data16|lock|notrack|rep\w*) )+|\s+(# |\/\/|;|<).*/g, '');
    const [, mnemonic, rest] = text.match(/^(\S+)\s*(.*)/) ?? [];
    const operands = rest ? rest.split(/, ?/) : [];
    return [{ address: base + hex(address), base, bytes, mnemonic, operands, owner }];
  });
}
