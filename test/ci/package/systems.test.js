// The released addon on other systems and processors, under emulation.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { tools } from '../../../scripts/build/paths.js';
import { run } from '../../support/package.js';
import { installApp } from './support/app.js';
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

test('Linux arm64', () => {
  const node = join(tools, 'node-arm64', 'bin', 'node');
  const args = ['-cpu', 'cortex-a72', '-L', '/usr/aarch64-linux-gnu', node, 'main.cjs'];
  assertReport(run('qemu-aarch64', args, { cwd }).stdout, 'native', { isa: 'neon' });
});

test('Windows x64', (t) => {
  const node = windowsNode(t, cwd);
  for (const main of ['main.js', 'main.cjs']) assertReport(node(main), 'native');
  assertFiles(node('files.js', 'worker'), { hasWorker: true });
  assertFiles(node('files.js', 'ram-disk'));
});

// musl on arm64 cannot be run here, so this is its evidence.
test('the Linux addons need no library, and only functions that glibc and musl both have', () => {
  const known =
    /^(napi_\w+|abort|calloc|free|getauxval|bcmp|mem(cmp|cpy|move|set)|strlen|unlink|madvise|mmap|munmap|sched_yield)$/;
  for (const file of ['linux-x64', 'linux-arm64'].map(addon)) {
    const { stdout } = run('readelf', ['--wide', '--dynamic', '--dyn-syms', file]);
    assert.doesNotMatch(stdout, /NEEDED/);
    const imports = stdout.match(/(?<= UND )\S+/g);
    assert.ok(imports.includes('napi_create_function'));
    assert.deepEqual(
      imports.filter((name) => !known.test(name)),
      [],
    );
  }
});

// Nothing here runs macOS. The constants are those of its <mach-o/loader.h>.
test('the macOS addons are libraries for their processors, and that for arm64 is signed', () => {
  const [MH_MAGIC_64, MH_DYLIB, LC_LOAD_DYLIB, LC_CODE_SIGNATURE] = [0xfeedfacf, 6, 0xc, 0x1d];
  for (const [system, cpu] of Object.entries({
    'darwin-arm64': 0x100000c,
    'darwin-x64': 0x1000007,
  })) {
    const file = readFileSync(addon(system));
    const word = (offset) => file.readUInt32LE(offset);
    assert.deepEqual([word(0), word(4), word(12)], [MH_MAGIC_64, cpu, MH_DYLIB]);
    const commands = [];
    for (let at = 32; commands.length < word(16); at += word(at + 4)) commands.push(at);
    const libraries = commands
      .filter((at) => word(at) === LC_LOAD_DYLIB)
      .map((at) => file.toString('latin1', at + word(at + 8), file.indexOf(0, at + word(at + 8))));
    assert.deepEqual(libraries, ['/usr/lib/libSystem.B.dylib']);
    assert.ok(file.includes('napi_register_module_v1'));
    if (system === 'darwin-arm64') assert.ok(commands.some((at) => word(at) === LC_CODE_SIGNATURE));
  }
});
