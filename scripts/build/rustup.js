// Has rustup fetch what a build lacks. If it cannot, the build goes on and says what is missing.

import { spawnSync } from 'node:child_process';
import { missingRust, missingTarget, WASM_TARGET } from './rust.js';

/** @param {string} program @param {string[]} args @returns {string} its output, if it runs */
function ask(program, ...args) {
  return spawnSync(program, args, { encoding: 'utf8' }).stdout?.trim() ?? '';
}

/** @param {string[]} args */
function rustup(...args) {
  console.error(`fleetcipher: rustup ${args.join(' ')}`);
  spawnSync('rustup', args, { stdio: ['ignore', 2, 2] });
}

/** It only adds: a toolchain that is there is never updated or replaced. */
export function completeToolchain() {
  if (missingRust() && ask('rustup', 'toolchain', 'list') === 'no installed toolchains') {
    rustup('default', 'stable');
  }
  if (missingRust() || !missingTarget(WASM_TARGET)) return;
  // The compiler on PATH may be another's, such as the system's.
  const isFromRustup = ask('rustup', 'which', 'rustc').startsWith(
    ask('rustc', '--print', 'sysroot'),
  );
  if (isFromRustup) rustup('target', 'add', WASM_TARGET);
}
