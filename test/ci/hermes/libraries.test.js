// The prebuilt libraries of fleetcipher-react-native, most of which nothing here can run.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run } from '../../support/package.js';
import { install } from './install.js';

const { contents } = install();
const llvm = (tool, ...args) => run(`llvm-${tool}-19`, args).stdout;

const adapter = readFileSync(join(contents, 'cpp', 'FleetcipherNodeApi.cpp'), 'utf8');
const ADAPTED = new Set(adapter.match(/(?<=^Status )fleetcipher_napi_\w+/gm));

// What the oldest supported Android and iOS have in their C library or their compiler's runtime.
const SYSTEM =
  /^(abort|arc4random_buf|calloc|free|f(min|max)|mem(cmp|cpy|move|set)|sched_yield|unlink)$/;
const ANDROID =
  /^(getauxval|madvise|mmap(64)?|munmap|__system_property_get|__aeabi_\w+|__u?(div|mod)di3|_GLOBAL_OFFSET_TABLE_)$/;
const IOS = /^((__)?bzero|memset_pattern\d+|sysctlbyname)$/;

/** One prefixed export, and no import but the adapter's and the system's. */
function assertSymbols(file, platform, options = []) {
  const symbols = (...which) =>
    llvm('nm', '--just-symbol-name', ...which, ...options, file)
      .split('\n')
      .filter((line) => line && !line.endsWith(':'))
      .map((name) => (platform === IOS ? name.slice(1) : name));
  assert.deepEqual(symbols('--extern-only', '--defined-only'), [
    'fleetcipher_napi_register_module_v1',
  ]);
  const imports = symbols('--undefined-only');
  assert.ok(imports.includes('arc4random_buf'));
  const isProvided = (name) => ADAPTED.has(name) || SYSTEM.test(name) || platform.test(name);
  assert.deepEqual(
    imports.filter((name) => !isProvided(name)),
    [],
  );
}

for (const [abi, format] of Object.entries({
  'arm64-v8a': 'elf64-littleaarch64',
  'armeabi-v7a': 'elf32-littlearm',
  x86: 'elf32-i386',
  x86_64: 'elf64-x86-64',
})) {
  test(`the library for Android's ${abi}`, () => {
    const file = join(contents, 'android', 'libs', abi, 'libfleetcipher_addon.a');
    assert.match(
      llvm('objdump', '--file-headers', file),
      new RegExp(`file format ${format}$`, 'm'),
    );
    assertSymbols(file, ANDROID);
    // Android refuses a library whose code needs relocating.
    run('ld.lld-19', ['--shared', '-z', 'text', '--whole-archive', file, '-o', '/dev/null']);
  });
}

const xcframework = join(contents, 'ios', 'FleetcipherAddon.xcframework');
const toJson =
  'import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], "rb"))))';
const index = JSON.parse(run('python3', ['-c', toJson, join(xcframework, 'Info.plist')]).stdout);

test('the xcframework serves phones, and simulators on both kinds of Mac', () => {
  const served = index.AvailableLibraries.map((it) => [
    it.SupportedPlatform,
    it.SupportedPlatformVariant,
    it.SupportedArchitectures,
  ]);
  assert.deepEqual(served, [
    ['ios', undefined, ['arm64']],
    ['ios', 'simulator', ['arm64', 'x86_64']],
  ]);
});

for (const library of index.AvailableLibraries) {
  const file = join(xcframework, library.LibraryIdentifier, library.LibraryPath);
  const platform = `ios${library.SupportedPlatformVariant ?? ''}`;
  for (const processor of library.SupportedArchitectures) {
    test(`the library for ${platform} on ${processor}`, () => {
      const headers = llvm('objdump', '--macho', '--private-headers', `--arch=${processor}`, file);
      // Xcode refuses an object for another platform, and warns of one for a later version.
      assert.match(headers, new RegExp(`cmd LC_BUILD_VERSION\\n.*\\n *platform ${platform}\\n`));
      assert.match(headers, /minos 15\.1\n/);
      assertSymbols(file, IOS, [`--arch=${processor}`]);
      // This takes the object only if the archive's index names its export.
      const version = ['-platform_version', platform.replace('sim', '-sim'), '15.1', '15.1'];
      const wanted = ['-e', '_fleetcipher_napi_register_module_v1', '-undefined', 'dynamic_lookup'];
      const linked = join(contents, `${platform}-${processor}`);
      run('ld64.lld-19', ['-arch', processor, ...version, ...wanted, file, '-o', linked]);
      assert.ok(readFileSync(linked).includes('ERR_INVALID_ARGUMENT'));
    });
  }
}
