// Chooses the Rust that builds for a target: the one on PATH, or the second one of `.ci/setup/rust.sh`.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { target, tools } from '../build/paths.js';
import { askRustc, missingTarget } from '../build/rust.js';

/** Each has its own build folder. */
const ENVIRONMENTS = [
  { CARGO_TARGET_DIR: target },
  {
    CARGO_TARGET_DIR: join(target, 'cross'),
    PATH: [join(tools, 'rust-cross', 'bin'), process.env.PATH].join(delimiter),
  },
];

/**
 * Prefers one that has the target's libraries to one that must compile them from `rust-src`.
 *
 * @param {string} triple
 * @returns {{ env: { CARGO_TARGET_DIR: string } & NodeJS.ProcessEnv, args: string[], flags: string[] }}
 *   Cargo's environment and arguments, and the flags for every crate
 */
export function toolchainFor(triple) {
  const ready = ENVIRONMENTS.find((env) => !missingTarget(triple, { ...process.env, ...env }));
  if (ready) return { env: ready, args: [], flags: [] };
  for (const env of ENVIRONMENTS) {
    const sysroot = askRustc(['--print', 'sysroot'], { ...process.env, ...env }) ?? '';
    const source = join(sysroot, 'lib', 'rustlib', 'src');
    if (!existsSync(source)) continue;
    return {
      env: { ...env, RUSTC_BOOTSTRAP: '1' },
      args: ['-Zbuild-std=core,alloc'],
      flags: [`--remap-path-prefix=${source}=src`],
    };
  }
  throw new Error(`a release needs ${missingTarget(triple)}`);
}

/** The path of a program that comes with the Rust on PATH. @param {string} name */
export const rustTool = (name) =>
  join(askRustc(['--print', 'target-libdir']) ?? '', '..', 'bin', name);
