// Runs a static x86-64 program on a processor that Bochs emulates, by way of `runner/boot.s`.

import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { checksFolder } from './runner.js';

/**
 * Lays out an executable as it is in memory.
 *
 * @param {Buffer} elf @returns {{ image: Buffer, address: number, entry: number }}
 */
export function load(elf) {
  const LOADABLE = 1;
  const word = (/** @type {number} */ at) => Number(elf.readBigUInt64LE(at));
  const segments = Array.from({ length: elf.readUInt16LE(56) }, (_, i) => word(32) + 56 * i)
    .filter((at) => elf.readUInt32LE(at) === LOADABLE)
    .map((at) => ({
      bytes: elf.subarray(word(at + 8), word(at + 8) + word(at + 32)),
      start: word(at + 16),
      end: word(at + 16) + word(at + 40),
    }));
  const address = segments[0].start;
  const image = Buffer.alloc(Math.max(...segments.map(({ end }) => end)) - address);
  for (const { bytes, start } of segments) image.set(bytes, start - address);
  return { image, address, entry: word(24) };
}

/** @param {string} runner @param {string} model @param {string[]} args @returns {Promise<string>} */
export async function emulate(runner, model, args) {
  const cwd = mkdtempSync(join(tmpdir(), 'fleetcipher-bochs-'));
  try {
    const { image, address, entry } = load(readFileSync(runner));
    const files = {
      image,
      'arguments.s': `arguments ${['runner', ...args].map((text) => `"${text}"`).join(', ')}\n`,
      // Debian's Bochs starts in its debugger.
      commands: 'continue\nquit\n',
      bochsrc: `
        cpu: model=${model}, reset_on_triple_fault=0
        megs: 256
        romimage: file=rom
        display_library: term
        speaker: enabled=0
        sound: driver=dummy
        port_e9_hack: enabled=1
        log: log
        panic: action=fatal
      `.replace(/^ +/gm, ''),
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
    const boot = join(checksFolder, 'runner', 'boot.s');
    const symbols = [`--defsym=ADDRESS=${address}`, `--defsym=ENTRY=${entry}`];
    execFileSync('as', [...symbols, '-o', 'boot.o', boot], { cwd });
    execFileSync('objcopy', ['-O', 'binary', '-j', '.text', 'boot.o', 'rom'], { cwd });
    // Bochs counts even a requested shutdown as a failure, so only its output tells.
    const env = { ...process.env, TERM: 'vt100' };
    const running = promisify(execFile)('bochs', ['-f', 'bochsrc', '-rc', 'commands'], {
      cwd,
      env,
      maxBuffer: 2 ** 30,
    });
    running.child.stdin?.end();
    const { stdout, stderr, code } = await running.catch((failure) => failure);
    if (code === 'ENOENT') throw new Error('this check needs Bochs: see .ci/setup/checks.sh');
    return stdout.includes('# end') || stdout.includes('# panic') ? stdout : stdout + stderr;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
