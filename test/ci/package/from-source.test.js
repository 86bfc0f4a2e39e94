// Installing from the repository, where `prepare` does the building.

import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root, tools } from '../../../scripts/build/paths.js';
import { releaseTarball, run, sourceFiles, temporaryFolder } from '../../support/package.js';
import { installApp } from './support/app.js';
import { assertContents } from './support/contents.js';
import { assertReport } from './support/report.js';

// `npm pack` below shares Cargo's folder with the release build, so that must be over.
releaseTarball();

/** With the files' times kept, so that Cargo can tell what it has already built. */
function copyOfCheckout() {
  const folder = temporaryFolder();
  for (const file of sourceFiles()) {
    cpSync(join(root, file), join(folder, file), { preserveTimestamps: true });
  }
  return folder;
}

const pathWithout = (isUnwanted) =>
  process.env.PATH.split(delimiter)
    .filter((folder) => !isUnwanted(folder))
    .join(delimiter);
const report = (cwd) => run(process.execPath, ['main.js'], { cwd }).stdout;

test('npm pack gives a package that runs on the native engine, with no install script', () => {
  const cwd = copyOfCheckout();
  for (const name of ['node_modules', 'target']) symlinkSync(join(root, name), join(cwd, name));
  const [{ filename }] = JSON.parse(run('npm', ['pack', '--json'], { cwd }).stdout);
  const app = installApp(join(cwd, filename));
  assertReport(report(app), 'native');
  assertContents(app);
  const { packages } = JSON.parse(readFileSync(join(app, 'package-lock.json'), 'utf8'));
  assert.equal(packages['node_modules/fleetcipher'].hasInstallScript, undefined);
});

test("an install from a git URL builds the native engine with the machine's own Rust", () => {
  const cwd = copyOfCheckout();
  const git = (...args) =>
    run('git', ['-c', 'user.name=test', '-c', 'user.email=', ...args], { cwd });
  git('init');
  git('add', '.');
  git('commit', '--message', 'test');
  const env = {
    PATH: pathWithout((folder) => folder.startsWith(tools)),
    // As if offline: rustup is asked for the WebAssembly target, and cannot get it.
    RUSTUP_DIST_SERVER: pathToFileURL(temporaryFolder()).href,
  };
  const app = installApp(`git+${pathToFileURL(cwd)}`, { env });
  assertReport(report(app), 'native');
  assertContents(app);
});

test('without Rust a clone builds the js engine, and says what is missing', () => {
  const cwd = copyOfCheckout();
  const env = { PATH: pathWithout((folder) => existsSync(join(folder, 'rustc'))) };
  const { stderr } = run('npm', ['ci', '--prefer-offline'], { cwd, env });
  assert.match(stderr, /built the engines js; native needs Rust .*; wasm needs Rust/);
  assert.match(run('npm', ['start', '--', 'package.json'], { cwd, env }).stdout, /\bjs\b/);
  assertReport(report(installApp(cwd, { env })), 'js');
});
