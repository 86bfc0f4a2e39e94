// Runs the release build of the core under Valgrind with every secret marked, and fails if one
// decides a branch or an address. `runner/src/secrets.rs` has the method.
//
//   node checks/constant-time.js [--match NAME] [--messages COUNT] [--target NAME]...

import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { tools } from '../scripts/build/paths.js';
import { conclude, report } from './support/report.js';
import { buildArmv7Runner, buildFolder, buildRunner, readSections } from './support/runner.js';

const { values: options } = parseArgs({
  options: {
    match: { type: 'string', default: '' },
    messages: { type: 'string' },
    // Valgrind has neither AVX-512 nor VAES.
    target: {
      type: 'string',
      multiple: true,
      default: ['portable', 'ssse3', 'ssse3+aes', 'avx2', 'avx2+aes', 'armv7'],
    },
  },
});

/**
 * On 32 bits the compiler splits each wide sum and shift, and could branch to do so. Valgrind's own
 * build for that processor therefore runs under QEMU.
 *
 * @param {string} target @param {string} log
 * @returns {[program: string, args: string[], options: { env: NodeJS.ProcessEnv }]}
 */
function commandFor(target, log) {
  const flags = ['--quiet', '--error-limit=no', `--log-file=${log}`];
  const work = (/** @type {string} */ usual) => [
    'secrets',
    options.messages ?? usual,
    options.match,
  ];
  if (target !== 'armv7') {
    return ['valgrind', [...flags, buildRunner(), ...work('60'), target], { env: process.env }];
  }
  const folder = join(tools, 'valgrind-armv7', 'usr', 'libexec', 'valgrind');
  const memcheck = ['-cpu', 'cortex-a15', join(folder, 'memcheck-arm-linux'), ...flags];
  // Memcheck refuses to start unless a launcher is named, which it needs only for child processes.
  const env = { ...process.env, VALGRIND_LIB: folder, VALGRIND_LAUNCHER: 'valgrind' };
  return ['qemu-arm', [...memcheck, buildArmv7Runner(), ...work('10'), 'portable'], { env }];
}

await Promise.all(
  options.target.map(async (target) => {
    const log = join(buildFolder, `valgrind-${target}.log`);
    const running = promisify(execFile)(...commandFor(target, log));
    const { stdout, code } = await running.catch((error) => error);
    if (code === 'ENOENT') throw new Error('this check needs Valgrind: see .ci/setup/checks.sh');
    const sections = readSections(stdout);

    const lines = sections.get('core') ?? [];
    const leaky = lines.filter((line) => !line.startsWith('0 '));
    const found = leaky.length > 0 ? `leaks: ${leaky.join(', ')}. See ${log}` : 'no leak';
    report(
      lines.length > 0 && leaky.length === 0,
      `${target}, ${lines.length} algorithms: ${found}`,
    );

    const controls = sections.get('control') ?? [];
    const caught = controls.filter((line) => !line.startsWith('0 '));
    report(
      controls.length >= 3 && caught.length === controls.length,
      `${target}, controls caught: ${caught.join(', ')}`,
    );
  }),
);
conclude();
