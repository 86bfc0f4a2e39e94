// Builds the addon for this machine, and the WebAssembly modules.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { root, target } from './paths.js';
import { scrubFactor } from './stack.js';

const OLDEST_RUST = 94;
export const WASM_TARGET = 'wasm32-unknown-unknown';

const wasmManifest = readFileSync(join(root, 'crates', 'wasm', 'Cargo.toml'), 'utf8');

/** The families, each of which is a feature of `crates/wasm` and a module of its own. */
export const FAMILIES = [...wasmManifest.matchAll(/^(\w+) = \[/gm)].map(([, name]) => name);

/**
 * The bytes of stack that a family's module gets, from the `wasm-stack` line of its source. Every
 * call ends by wiping all of it, so it is no larger than it must be. A stack that overflows traps.
 *
 * @param {string} family @returns {string}
 */
function stackBytes(family) {
  const [file] = [`${family}.rs`, `${family}/mod.rs`, `kdf/${family}.rs`]
    .map((name) => join(root, 'crates', 'core', 'src', name))
    .filter(existsSync);
  const source = readFileSync(file, 'utf8');
  const bytes = source.match(/^\/\/ wasm-stack: (\d+) bytes/m)?.[1];
  if (!bytes) throw new Error(`the source of ${family} has no wasm-stack line`);
  return bytes;
}

/** @param {string[]} args @param {NodeJS.ProcessEnv} [env] @returns {string | undefined} */
export function askRustc(args, env) {
  const { status, stdout } = spawnSync('rustc', args, { cwd: root, env, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/** @returns {string | undefined} what the user must install before Rust code builds */
export function missingRust() {
  const minor = askRustc(['--version'])?.match(/^rustc 1\.(\d+)/)?.[1];
  if (Number(minor) >= OLDEST_RUST) return undefined;
  return `Rust 1.${OLDEST_RUST} or later, from https://rustup.rs`;
}

/**
 * @param {string} triple @param {NodeJS.ProcessEnv} [env] whose PATH chooses the toolchain
 * @returns {string | undefined} what the user must run to build for it
 */
export function missingTarget(triple, env) {
  const libraries = askRustc(['--print', 'target-libdir', '--target', triple], env);
  return libraries && existsSync(libraries) ? undefined : `\`rustup target add ${triple}\``;
}

/**
 * Builds a crate of the workspace for release.
 *
 * @param {string[]} args for `cargo rustc`
 * @param {string[]} [rustFlags] for every crate. They replace the user's own.
 * @param {NodeJS.ProcessEnv} [settings]
 */
export async function compileCrate(args, rustFlags, settings) {
  /** @type {NodeJS.ProcessEnv} */
  const env = { ...process.env, CARGO_TARGET_DIR: target, ...settings };
  if (rustFlags) {
    // Panic locations in other people's crates would otherwise name this machine's folders.
    const remap = `--remap-path-prefix=${env.CARGO_HOME ?? join(homedir(), '.cargo')}=cargo`;
    env.CARGO_ENCODED_RUSTFLAGS = [...rustFlags, remap].join('\x1f');
  }
  const command = ['rustc', '--quiet', '--locked', '--release', ...args];
  const cargo = spawn('cargo', command, { cwd: root, env, stdio: ['ignore', 2, 2] });
  const [status] = await once(cargo, 'close');
  if (status !== 0) throw new Error(`failed: cargo ${command.join(' ')}`);
}

/** @param {string} platform as in `process.platform` @returns {string} Cargo's name for the addon */
export function libraryName(platform) {
  if (platform === 'win32') return 'fleetcipher_node.dll';
  return `libfleetcipher_node.${platform === 'darwin' ? 'dylib' : 'so'}`;
}

/** The flags that leave out debug information. Cargo.toml says why macOS has none. @param {string} platform */
export const stripping = (platform) => (platform === 'darwin' ? [] : ['-Cstrip=debuginfo']);

/** @returns {Promise<Buffer>} */
export async function buildAddon() {
  // Rust links musl statically by default, and so makes no shared library.
  const isMusl = askRustc(['--print', 'host-tuple'])?.endsWith('-musl');
  const flags = isMusl ? ['-Ctarget-feature=-crt-static'] : undefined;
  const system = `${process.platform}-${process.arch}`;
  const assembly = join(target, 'release', 'fleetcipher_node.s');
  const args = [
    '-p',
    'fleetcipher-node',
    '--',
    `--emit=asm=${assembly}`,
    ...stripping(process.platform),
  ];
  await compileCrate(args, flags);
  const factor = scrubFactor(system, readFileSync(assembly, 'utf8'));
  if (factor > 1) await compileCrate(args, flags, { FLEETCIPHER_SCRUB_FACTOR: String(factor) });
  return readFileSync(join(target, 'release', libraryName(process.platform)));
}

/** @param {string} family @returns {Promise<Buffer>} */
export async function buildWasm(family) {
  const crate = ['-p', 'fleetcipher-wasm', '--features', family, '--target', WASM_TARGET];
  const link = [`-Clink-arg=-zstack-size=${stackBytes(family)}`, '-Cstrip=symbols'];
  // The linker would pad each address and function number to five bytes.
  link.push('-Clink-arg=--compress-relocations');
  // So that the engine can put it back after an exception.
  link.push('-Clink-arg=--export=__stack_pointer');
  await compileCrate([...crate, '--', ...link], ['-Ctarget-feature=+simd128']);
  return readFileSync(join(target, WASM_TARGET, 'release', 'fleetcipher_wasm.wasm'));
}
