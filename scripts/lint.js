// Biome, tsc, the direction of imports, rustfmt and clippy.

import { FAMILIES, missingTarget, WASM_TARGET } from './build/rust.js';
import { tsc } from './build/types.js';
import { run } from './support/run.js';

const ARM_TARGET = 'aarch64-unknown-linux-gnu';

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
for (const target of [ARM_TARGET, WASM_TARGET]) {
  const need = missingTarget(target);
  if (need) {
    console.log(`Left out: clippy for ${target}, which needs ${need}.`);
    if (process.env.CI) process.exitCode = 1;
  } else if (target === ARM_TARGET) {
    clippy(['-p', 'fleetcipher-core', '-p', 'fleetcipher-node', '--target', target]);
  } else {
    const env = { ...process.env, RUSTFLAGS: '-Ctarget-feature=+simd128' };
    clippy(['-p', 'fleetcipher-wasm', '--target', target, '--features', FAMILIES.join()], env);
  }
}
