// The released addon on other systems and processors, under emulation.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { tools } from '../../../scripts/build/paths.js';
import { run } from '../../support/package.js';
import { installApp } from './support/app.js';
import { readPe, textAt } from './support/headers.js';
import { assertFiles, assertReport } from './support/report.js';
import { windowsNode } from './support/wine.js';

const cwd = installApp();
const addon = (system) =>
  join(cwd, `node_modules/fleetcipher/dist/node/fleetcipher-${system}.node`);

// Nehalem has no AES instructions, Westmere no AVX, and Haswell no SHA instructions.
for (const [cpu, isa] of Object.entries({ Nehalem: 'sse', Westmere: 'sse', Haswell: 'avx2' })) {
  test(`Linux x64 on ${cpu}`, () => {
    const { stdout } = run('qemu-x86_64', ['-cpu', cpu, process.execPath, 'main.cjs'], { cwd });
    assertReport(stdout, 'native', { isa });
  });
}

test('Linux x64 with musl', () => {
  const env = { LD_LIBRARY_PATH: join(tools, 'bun-musl', 'lib') };
  const { stdout } = run(join(tools, 'bun-musl/bin/bun'), ['--no-install', 'main.js'], {
    cwd,
    env,
  });
  assertReport(stdout, 'native');
});

/** The report of the Node in the tools' `folder`, with Debian's libraries for `triple`. */
function emulated([qemu, ...flags], triple, folder) {
  const node = join(tools, folder, 'bin', 'node');
  return run(qemu, [...flags, '-L', `/usr/${triple}`, node, 'main.cjs'], { cwd }).stdout;
}

test('Linux arm64', () => {
  const report = emulated(
    ['qemu-aarch64', '-cpu', 'cortex-a72'],
    'aarch64-linux-gnu',
    'node-arm64',
  );
  assertReport(report, 'native', { isa: 'neon' });
});

test('Linux armv7', () => {
  const report = emulated(['qemu-arm', '-cpu', 'cortex-a7'], 'arm-linux-gnueabihf', 'node-armv7');
  assertReport(report, 'native', { isa: 'portable' });
});

test('a big-endian host gets js', () => {
  const report = emulated(['qemu-s390x'], 's390x-linux-gnu', 'node-s390x');
  assertReport(report, 'js', { skipped: /endian/ });
});

test('Windows x64', (t) => {
  const node = windowsNode(t, cwd);
  for (const main of ['main.js', 'main.cjs']) assertReport(node(main), 'native');
  assertFiles(node('files.js', 'worker'), { hasWorker: true, isWindows: true });
  assertFiles(node('files.js', 'ram-disk'));
});

/** The `aeabi` functions are libgcc's, which Node loads on 32-bit Arm. */
const LINUX_IMPORTS = [
  /^(napi|node_api)_\w+$|^__aeabi_unwind_cpp_pr\d$/,
  /^(abort|calloc|free|bcmp|mem(cmp|cpy|move|set)|strlen|dlopen|dlsym|getauxval)$/,
  /^(syscall|linkat|unlink|linkat|madvise|mmap|mmap64|munmap|sched_yield)$/,
];

// musl on Arm cannot be run here, so this is its evidence.
test('the Linux addons need no library, and only functions that glibc and musl both have', () => {
  for (const file of ['linux-x64', 'linux-arm64', 'linux-arm'].map(addon)) {
    const { stdout } = run('readelf', ['--wide', '--dynamic', '--dyn-syms', file]);
    assert.doesNotMatch(stdout, /NEEDED/);
    const imports = stdout.match(/(?<= UND )\S+/g);
    assert.ok(imports.includes('napi_create_function'));
    const unknown = imports.filter((name) => !LINUX_IMPORTS.some((known) => known.test(name)));
    assert.deepEqual(unknown, []);
  }
});

// Nothing here runs macOS. The constants are those of its <mach-o/loader.h>.
const [MH_MAGIC_64, MH_DYLIB] = [0xfeedfacf, 6];
const [LC_SYMTAB, LC_LOAD_DYLIB, LC_CODE_SIGNATURE] = [2, 0xc, 0x1d];

for (const [system, cpu] of [
  ['darwin-arm64', 0x100000c],
  ['darwin-x64', 0x1000007],
]) {
  test(`the headers of ${system} are those of a library that macOS 27 loads`, () => {
    const file = readFileSync(addon(system));
    const word = (offset) => file.readUInt32LE(offset);
    assert.deepEqual([word(0), word(4), word(12)], [MH_MAGIC_64, cpu, MH_DYLIB]);
    const commands = [];
    for (let at = 32; commands.length < word(16); at += word(at + 4)) commands.push(at);
    const ofKind = (kind) => commands.filter((at) => word(at) === kind);

    const libraries = ofKind(LC_LOAD_DYLIB).map((at) => textAt(file, at + word(at + 8)));
    assert.deepEqual(libraries, ['/usr/lib/libSystem.B.dylib']);
    assert.ok(file.includes('napi_register_module_v1'));
    const [symbols, strings] = [8, 16].map((field) => word(ofKind(LC_SYMTAB)[0] + field));
    assert.deepEqual({ symbols: symbols % 8, strings: strings % 8 }, { symbols: 0, strings: 0 });
    if (system === 'darwin-arm64') assert.equal(ofKind(LC_CODE_SIGNATURE).length, 1);
  });
}

// Nor does anything here run Windows on Arm.
test('the Windows addon for arm64 is a library that imports what that for x64 does', () => {
  const [x64, arm64] = ['win32-x64', 'win32-arm64'].map((system) => readPe(addon(system)));
  assert.deepEqual([x64.machine, arm64.machine], [0x8664, 0xaa64]);
  assert.ok(arm64.isLibrary);
  assert.ok(arm64.exports.includes('napi_register_module_v1'));
  assert.ok(x64.imports.includes('bcrypt.dll BCryptGenRandom'));
  const more = arm64.imports.filter((name) => !x64.imports.includes(name));
  assert.deepEqual(more, ['kernel32.dll IsProcessorFeaturePresent']);
});
