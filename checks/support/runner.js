// Builds the runner, and reads what it prints.

import { join } from 'node:path';
import { root, target } from '../../scripts/build/paths.js';
import { run } from '../../scripts/support/run.js';

export const checksFolder = join(root, 'checks');
export const buildFolder = join(target, 'checks');

/** @returns {string} the path of the program */
export function buildRunner() {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new Error('this check runs on x86-64 Linux only');
  }
  const build = ['build', '--quiet', '--profile', 'shipped', '--bin', 'runner'];
  run('cargo', [...build, '--target-dir', buildFolder], { cwd: checksFolder });
  return join(buildFolder, 'shipped', 'runner');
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
