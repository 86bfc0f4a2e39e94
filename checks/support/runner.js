// Builds the runner, and reads what it prints.

import { join } from 'node:path';
import { root, target } from '../../scripts/build/paths.js';
import { SYSTEMS } from '../../scripts/release/addons.js';
import { toolchainFor } from '../../scripts/release/toolchains.js';
import { run } from '../../scripts/support/run.js';

export const checksFolder = join(root, 'checks');
export const buildFolder = join(target, 'checks');

const BUILD = ['build', '--quiet', '--profile', 'shipped', '--bin', 'runner'];

/** @returns {string} the path of the program */
export function buildRunner() {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new Error('this check runs on x86-64 Linux only');
  }
  run('cargo', [...BUILD, '--target-dir', buildFolder], { cwd: checksFolder });
  return join(buildFolder, 'shipped', 'runner');
}

/** The same for 32-bit Arm, with the compiler of that release addon. @returns {string} */
export function buildArmv7Runner() {
  const [triple, folder] = [SYSTEMS['linux-arm'], join(buildFolder, 'armv7')];
  const core = ['-Zbuild-std=core', '-Zbuild-std-features=compiler-builtins-mem'];
  const linker = { CARGO_TARGET_ARMV7_UNKNOWN_LINUX_GNUEABIHF_LINKER: 'rust-lld' };
  const env = { ...process.env, ...toolchainFor(triple).env, ...linker, RUSTC_BOOTSTRAP: '1' };
  const args = [...BUILD, ...core, '--target', triple, '--target-dir', folder];
  run('cargo', args, { cwd: checksFolder, env });
  return join(folder, triple, 'shipped', 'runner');
}

/**
 * The lines under each `# name` line. Throws unless the runner reached its end.
 *
 * @param {string} output @returns {Map<string, string[]>}
 */
export function readSections(output) {
  const sections = new Map();
  /** @type {string[]} */
  let lines = [];
  for (const line of output.split('\n')) {
    if (line.startsWith('# ')) {
      lines = [];
      sections.set(line.slice(2), lines);
    } else lines.push(line);
  }
  if (!sections.delete('end')) {
    const where = [...sections].map(([name, { length }]) => `${name} (${length} lines)`);
    throw new Error(`the runner stopped after ${where.join(', ')}:\n${output.slice(-600)}`);
  }
  return sections;
}
