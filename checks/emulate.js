// Runs the AVX-512 and VAES kernels on an emulated processor, and compares them with the portable
// path on the real one. Needs Bochs with its terminal display, and binutils.
//
//   node checks/emulate.js [--match NAME] [--messages COUNT] [--target NAME]...

import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { emulate } from './support/bochs.js';
import { conclude, report } from './support/report.js';
import { buildRunner, readSections } from './support/runner.js';

const { values: options } = parseArgs({
  options: {
    match: { type: 'string', default: '' },
    messages: { type: 'string', default: '200' },
    model: { type: 'string', default: 'tigerlake' },
    target: {
      type: 'string',
      multiple: true,
      default: ['avx2+vaes', 'avx512+aes', 'avx512+vaes+ifma'],
    },
  },
});

const runner = buildRunner();
const selection = [options.messages, options.match];
const reference = readSections(
  execFileSync(runner, ['reference', ...selection], { encoding: 'utf8', maxBuffer: 2 ** 30 }),
);

await Promise.all(
  options.target.map(async (target) => {
    const output = await emulate(runner, options.model, ['digests', ...selection, target]);
    const sections = readSections(output);
    const [core, control] = ['core', 'control'].map((name) => {
      const [expected, digests] = [reference.get(name) ?? [], sections.get(name) ?? []];
      const wrong = expected
        .filter((line, i) => line.slice(0, 16) !== digests[i])
        .map((line) => line.slice(17));
      return { wrong, total: expected.length, text: `${wrong.length} of ${expected.length}` };
    });

    report(core.total > 0 && core.wrong.length === 0, `${target}: ${core.text} messages differ`);
    for (const name of new Set(core.wrong.map((message) => message.split(':')[0]))) {
      const own = core.wrong.filter((message) => message.startsWith(`${name}:`));
      console.log(`  ${own.length} of ${name}, among them\n    ${own.slice(0, 4).join('\n    ')}`);
    }
    report(control.wrong.length > 0, `${target}, control with a bad tail: ${control.text} differ`);
  }),
);

const old = await emulate(runner, 'corei7_haswell_4770', ['digests', '0', '', 'avx2+vaes']);
report(old.includes('avx2+vaes was not detected'), 'control without VAES: the run is refused');
conclude();
