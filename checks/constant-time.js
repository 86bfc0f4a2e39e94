// Runs the release build of the core under Valgrind with every secret marked, and fails if one
// decides a branch or an address. `runner/src/secrets.rs` has the method.
//
//   node checks/constant-time.js [--match NAME] [--messages COUNT] [--target NAME]...

import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { conclude, report } from './support/report.js';
import { buildFolder, buildRunner, readSections } from './support/runner.js';

const { values: options } = parseArgs({
  options: {
    match: { type: 'string', default: '' },
    messages: { type: 'string', default: '60' },
    // Valgrind has neither AVX-512 nor VAES.
    target: {
      type: 'string',
      multiple: true,
      default: ['portable', 'ssse3', 'ssse3+aes', 'avx2', 'avx2+aes'],
    },
  },
});

const runner = buildRunner();

await Promise.all(
  options.target.map(async (target) => {
    const log = join(buildFolder, `valgrind-${target}.log`);
    const valgrind = ['--quiet', '--error-limit=no', `--log-file=${log}`];
    const args = [...valgrind, runner, 'secrets', options.messages, options.match, target];
    const { stdout, code } = await promisify(execFile)('valgrind', args).catch((error) => error);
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
