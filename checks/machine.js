// Runs the addons of a release under emulators with different secrets, and requires the same
// instructions, addresses, masks and operands of divisions. `runner/src/tracer/` has the cases and
// the controls, and `machine/` the probes. It needs the Rust of `.ci/setup/rust.sh`, or else
// rustup's with the targets of a release and `llvm-tools`.
//
//   node checks/machine.js [--match NAME] [--messages COUNT] [--system NAME]... [--target NAME]...

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildAddons, SYSTEMS } from '../scripts/release/addons.js';
import { toolchainFor } from '../scripts/release/toolchains.js';
import { run } from '../scripts/support/run.js';
import { arm } from './machine/arm.js';
import { link } from './machine/link.js';
import { readElf, readMachO } from './machine/programs.js';
import { x86 } from './machine/x86.js';
import { conclude, report } from './support/report.js';
import { buildFolder, checksFolder, readSections } from './support/runner.js';

/**
 * Apple's addon calls functions as Linux's does, so the same tracer serves both.
 *
 * @type {Record<string, { triple: string, processor: typeof x86, read: typeof readElf }>}
 */
const CHECKED = {
  'linux-x64': { triple: SYSTEMS['linux-x64'], processor: x86, read: readElf },
  'linux-arm64': { triple: SYSTEMS['linux-arm64'], processor: arm, read: readElf },
  'darwin-arm64': { triple: SYSTEMS['linux-arm64'], processor: arm, read: readMachO },
};

const { values: options } = parseArgs({
  options: {
    match: { type: 'string', default: '' },
    messages: { type: 'string' },
    system: { type: 'string', multiple: true, default: Object.keys(CHECKED) },
    target: { type: 'string', multiple: true },
  },
});

/** @param {string} triple @returns {string} the path of the program */
function buildTracer(triple) {
  const linker = { CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER: 'aarch64-linux-gnu-gcc' };
  const env = { ...process.env, ...toolchainFor(triple).env, ...linker };
  const folder = join(buildFolder, triple);
  const build = ['build', '--quiet', '--profile', 'tracer', '--bin', 'tracer', '--target', triple];
  run('cargo', [...build, '--target-dir', folder], { cwd: checksFolder, env });
  return join(folder, triple, 'tracer', 'tracer');
}

/** @param {string[]} lines of the tracer */
function readCases(lines = []) {
  return lines.map((line) => {
    const [, length, address, name, details] = line.match(/^(\d+) (\w+) (\S+) (.*)/) ?? [];
    return { length: Number(length), parting: Number.parseInt(address, 16), name, details };
  });
}

/** @typedef {import('./machine/programs.js').Instruction} Instruction */

/** @param {Instruction} instruction @returns {string} where `objdump` shows it */
const place = ({ address, base, owner }) => `0x${(address - base).toString(16)} in ${owner.name}`;

/** @param {string} title @param {Map<string, string[]>} sections @param {Instruction[]} recorded */
function judgeTraces(title, sections, recorded) {
  const at = (/** @type {number} */ address) => recorded.find((it) => it.address === address);
  const cases = readCases(sections.get('core'));
  const leaks = cases.filter(({ parting }) => parting !== 0);
  const names = new Set(cases.map(({ name }) => name));
  const records = cases.reduce((sum, { length }) => sum + length, 0).toLocaleString('en');
  const work = `${names.size} algorithms, ${cases.length} cases, ${records} records`;
  report(cases.length > 0 && leaks.length === 0, `${title}, ${work}: ${leaks.length} differ`);
  for (const [address, { name, details }] of new Map(leaks.map((it) => [it.parting, it]))) {
    const found = at(address);
    const text = found ? `${found.mnemonic} ${found.operands} at ${place(found)}` : address;
    console.log(`  ${text}\n    for ${name} ${details}`);
  }

  // A control counts only if the traces part in its own code, or in what it calls.
  const controls = readCases(sections.get('control'));
  const missed = controls.filter(({ parting, name }) => {
    const owner = at(parting)?.owner.name;
    return !owner || (owner.includes('::CONTROLS::') && !owner.endsWith(`::${name}`));
  });
  const listed = (missed.length > 0 ? missed : controls).map(({ name }) => name).join(', ');
  const verb = missed.length > 0 ? 'missed' : 'caught';
  report(controls.length > 0 && missed.length === 0, `${title}, controls ${verb}: ${listed}`);
}

/**
 * Fails if no case enters some function, as when a new kernel has no row in `cases/`.
 *
 * @param {string} title @param {Instruction[]} wanted @param {Set<number>} visited
 */
function judgeCoverage(title, wanted, visited) {
  const reached = wanted.filter(({ address }) => visited.has(address));
  const entered = new Set(reached.map(({ owner }) => owner));
  const missed = new Map(wanted.filter((it) => !entered.has(it.owner)).map((it) => [it.owner, it]));
  const functions = `${entered.size} of ${entered.size + missed.size} functions`;
  const text = `${functions}, ${reached.length} of ${wanted.length} instructions`;
  report(entered.size > 0 && missed.size === 0, `${title}, kernels reached: ${text}`);
  for (const instruction of missed.values()) console.log(`  not ${place(instruction)}`);
}

const unknown = options.system.find((system) => !(system in CHECKED));
if (unknown) throw new Error(`${unknown} is not one of ${Object.keys(CHECKED).join(', ')}`);
const addons = await buildAddons(
  Object.fromEntries(Object.entries(SYSTEMS).filter(([system]) => options.system.includes(system))),
);
const programs = addons.map(([system, addon]) => {
  const { triple, processor, read } = CHECKED[system];
  const tracer = buildTracer(triple);
  const folder = join(buildFolder, system);
  mkdirSync(folder, { recursive: true });
  const file = join(folder, 'addon');
  writeFileSync(file, addon);
  return { system, processor, ...link(processor, tracer, read(file, processor), folder) };
});

await Promise.all(
  programs.map(async ({ system, processor, program, recorded }) => {
    const targets = Object.keys(processor.targets).filter(
      (it) => options.target?.includes(it) ?? true,
    );
    const visited = await Promise.all(
      targets.map(async (target) => {
        const messages = options.messages ?? `${processor.targets[target]}`;
        const output = await processor.run(program, [messages, options.match, target]);
        const sections = readSections(output);
        judgeTraces(`${system} ${target}`, sections, recorded);
        return (sections.get('coverage') ?? []).map((line) => Number.parseInt(line, 16));
      }),
    );
    if (options.match || options.target) return;
    const wanted = recorded.filter((it) => it.base > 0 && processor.isWanted(it));
    judgeCoverage(system, wanted, new Set(visited.flat()));
  }),
);
conclude();
