// What an install asks of rustup, which scripts stand in for here.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run, temporaryFolder } from '../../support/package.js';

const PROGRAMS = {
  rustc: `[ -d "$HOME/toolchain" ] || exit 1
    case $* in
      --version) echo "rustc $VERSION" ;;
      *sysroot) echo "$HOME/$SYSROOT" ;;
      *target-libdir*) echo "$HOME/$SYSROOT/wasm" ;;
    esac`,
  rustup: `case $* in
      'toolchain list') [ -d "$HOME/toolchain" ] && echo stable || echo 'no installed toolchains' ;;
      'which rustc') echo "$HOME/toolchain/bin/rustc" ;;
      'default stable') echo "$*" >>"$HOME/changes" && /bin/mkdir "$HOME/toolchain" ;;
      *) echo "$*" >>"$HOME/changes" ;;
    esac`,
};

/** Gives the commands by which rustup was told to change anything. */
function changesWith({ folder = '.', VERSION = '1.999.0', SYSROOT = 'toolchain' }) {
  const HOME = temporaryFolder();
  mkdirSync(join(HOME, folder), { recursive: true });
  writeFileSync(join(HOME, 'changes'), '');
  for (const [name, script] of Object.entries(PROGRAMS)) {
    writeFileSync(join(HOME, name), `#!/bin/sh\n${script}`, { mode: 0o755 });
  }
  const module = new URL('../../../scripts/build/rustup.js', import.meta.url);
  const script = `import('${module}').then((it) => it.completeToolchain())`;
  run(process.execPath, ['-e', script], { env: { PATH: HOME, HOME, VERSION, SYSROOT } });
  return readFileSync(join(HOME, 'changes'), 'utf8').split('\n').slice(0, -1);
}

const ADD_TARGET = 'target add wasm32-unknown-unknown';

for (const [title, machine, expected] of [
  ['no toolchain gets one, and the target', {}, ['default stable', ADD_TARGET]],
  ['a toolchain gets the target', { folder: 'toolchain' }, [ADD_TARGET]],
  ['a complete toolchain is left alone', { folder: 'toolchain/wasm' }, []],
  ['an old toolchain is not replaced', { folder: 'toolchain', VERSION: '1.70.0' }, []],
  ["a compiler that is not rustup's is left alone", { folder: 'toolchain', SYSROOT: 'usr' }, []],
]) {
  test(title, () => assert.deepEqual(changesWith(machine), expected));
}
