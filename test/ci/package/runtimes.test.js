import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { programs } from '../../runtimes/index.js';
import { run, temporaryFolder } from '../../support/package.js';
import { esbuild, installApp, toolPath } from './support/app.js';
import { assertFiles, assertReport } from './support/report.js';

const app = installApp();
const output = (program, args, options) => run(program, args, { cwd: app, ...options }).stdout;

for (const [name, node] of Object.entries({
  'this Node': process.execPath,
  'Node 26': programs.node26,
})) {
  describe(name, () => {
    const hasStableFlag = /^ +--permission\b/m.test(output(node, ['--help']));
    const permission = [
      hasStableFlag ? '--permission' : '--experimental-permission',
      '--allow-fs-read=*',
    ];
    const rows = [
      ['native', 'main.js'],
      ['native', 'main.cjs'],
      ['native', '--no-experimental-require-module', 'main.cjs'],
      ['wasm', '--no-addons', 'main.js'],
      ['wasm', '--no-addons', '--no-experimental-require-module', 'main.cjs'],
      ['native', '--jitless', 'main.js'],
      ['js', '--jitless', '--no-addons', 'main.js'],
      ['wasm', ...permission, 'main.js'],
      ['native', ...permission, '--allow-addons', 'main.js'],
      ['js', '--conditions=fleetcipher-pure', 'main.cjs'],
    ];
    for (const [engine, ...args] of rows) {
      test(`${args.join(' ')}: ${engine}`, () => assertReport(output(node, args), engine));
    }
    test('files, and a Worker that is stopped', () => {
      assertFiles(output(node, ['files.js', 'worker']), { hasWorker: true });
    });
    test('files under the permission model', () => {
      assertFiles(output(node, [...permission, `--allow-fs-write=${app}`, 'files.js']));
    });
  });
}

describe('an addon that cannot be used gives way to WebAssembly', () => {
  // The space and the escape must survive the trip through a URL.
  const cwd = join(temporaryFolder(), 'my 100%25 app');
  cpSync(app, cwd, { recursive: true });
  const addon = (system) =>
    join(cwd, `node_modules/fleetcipher/dist/node/fleetcipher-${system}.node`);
  const file = addon('linux-x64');
  const good = readFileSync(file);
  const { version } = JSON.parse(readFileSync(join(cwd, 'node_modules/fleetcipher/package.json')));
  const otherVersion = good.toString('latin1').replaceAll(version, version.replace(/\d/g, '9'));

  const damages = [
    ['deleted', undefined, /no such file/i],
    ['empty', Buffer.alloc(0), /too short/],
    ['cut in half', good.subarray(0, good.length >> 1), /cut short/],
    ['overwritten with text', Buffer.alloc(good.length, 'text'), /invalid ELF header/],
    ['for another processor', readFileSync(addon('linux-arm64')), /native: .*\.node/],
    ['of another version', Buffer.from(otherVersion, 'latin1'), /version 9/],
  ];
  for (const [name, contents, skipped] of damages) {
    test(name, () => {
      rmSync(file, { force: true });
      if (contents) writeFileSync(file, contents);
      assertReport(output(process.execPath, ['main.js'], { cwd }), 'wasm', { skipped });
    });
  }

  test('but not when the native engine is forced', () => {
    rmSync(file, { force: true });
    const env = { FLEETCIPHER_ENGINE: 'native' };
    const { error } = JSON.parse(output(process.execPath, ['main.js'], { cwd, env }));
    assert.match(error, /no engine is left \(native: .*no such file/i);
  });

  test('and is used again once it is put back', () => {
    writeFileSync(file, good);
    assertReport(output(process.execPath, ['main.js'], { cwd }), 'native');
  });
});

describe('Bun', () => {
  const rows = [
    ['native', 'main.js'],
    ['native', 'main.cjs'],
    ['wasm', '--no-addons', 'main.js'],
  ];
  for (const [engine, ...args] of rows) {
    test(`${args.join(' ')}: ${engine}`, () => {
      assertReport(output(programs.bun, ['--no-install', ...args]), engine);
    });
  }
  test('files, and a Worker that is stopped', () => {
    assertFiles(output(programs.bun, ['--no-install', 'files.js', 'worker']), { hasWorker: true });
  });
});

describe('Deno', () => {
  // Deno asks for permission to read CommonJS, so the test's own files are made one ES module.
  before(() => esbuild(app, 'main.js', 'deno.js', { format: 'esm', packages: 'external' }));
  const env = { DENO_DIR: temporaryFolder() };
  const deno = (...flags) =>
    output(programs.deno, ['run', '--cached-only', ...flags, 'deno.js'], { env });
  test('with --allow-ffi: native', () => assertReport(deno('--allow-ffi'), 'native'));
  test('with no permission: wasm', () => assertReport(deno(), 'wasm', { skipped: /--allow-ffi/ }));
});

describe('QuickJS, which has no WebAssembly, crypto or TextEncoder', () => {
  const bare = { hasRandom: false, hasStreams: false };
  for (const conditions of [[], ['react-native']]) {
    test(`with the conditions [${conditions}]: js`, async () => {
      // The asynchronous KDFs need a timer, which QuickJS keeps in a module.
      const banner = { js: "import * as os from 'os'; globalThis.setTimeout = os.setTimeout;" };
      const options = { platform: 'neutral', conditions, banner };
      const file = await esbuild(app, 'main.js', 'quickjs.js', options);
      assertReport(output(programs.quickjs, ['--module', file]), 'js', bare);
      if (conditions.length > 0)
        assert.doesNotMatch(readFileSync(file, 'utf8'), /new WebAssembly\./);
    });
  }
});

describe('Jest', () => {
  const rows = [
    ['node', 'native', {}],
    ['jsdom', 'wasm', { hasStreams: false }],
  ];
  for (const [environment, engine, host] of rows) {
    test(`${environment}: ${engine}`, () => {
      const config = JSON.stringify({
        testMatch: ['<rootDir>/jest.spec.cjs'],
        testEnvironment: toolPath(`jest-environment-${environment}`),
        cacheDirectory: join(app, 'node_modules', '.cache'),
        watchman: false,
      });
      const env = { REPORT_FILE: join(app, `${environment}.json`) };
      output(process.execPath, [toolPath('jest/bin/jest.js'), '--config', config], { env });
      assertReport(readFileSync(env.REPORT_FILE, 'utf8'), engine, host);
    });
  }
});
