// Biome, tsc, rustfmt and clippy.

import { FAMILIES, missingTarget, WASM_TARGET } from './build/rust.js';
import { tsc } from './build/types.js';
import { run } from './support/run.js';

run(process.execPath, ['node_modules/@biomejs/biome/bin/biome', 'ci', '--error-on-warnings']);
run(process.execPath, [tsc, '--noEmit']);
run(process.execPath, [tsc, '--project', 'tsconfig.tools.json']);
run('cargo', ['fmt', '--all', '--check']);

/** @param {string[]} args @param {NodeJS.ProcessEnv} [env] */
function clippy(args, env) {
  run('cargo', ['clippy', '--quiet', '--locked', ...args, '--', '-Dwarnings'], { env });
}

clippy(['-p', 'fleetcipher-core', '--all-targets']);
clippy(['-p', 'fleetcipher-node']);

const need = missingTarget(WASM_TARGET);
if (need) {
  console.log(`Left out: clippy for WebAssembly, which needs ${need}.`);
  if (process.env.CI) process.exitCode = 1;
} else {
  const env = { ...process.env, RUSTFLAGS: '-Ctarget-feature=+simd128' };
  clippy(['-p', 'fleetcipher-wasm', '--target', WASM_TARGET, '--features', FAMILIES.join()], env);
}
