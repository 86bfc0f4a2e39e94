// Builds the addon for this machine, and the WebAssembly modules.

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, target } from './paths.js';

const OLDEST_RUST = 95;
export const WASM_TARGET = 'wasm32-unknown-unknown';

/** The families, each of which is a feature of `crates/wasm` and a module of its own. */
export const FAMILIES = ['chacha', 'salsa', 'poly1305', 'aes', 'aegis', 'hash', 'kdf'];

/**
 * The bytes of stack that a family's module gets, from the `wasm-stack` line of its source. Every
 * call ends by wiping all of it, so it is no larger than it must be. A stack that overflows traps.
 *
 * @param {string} family @returns {string}
 */
function stackBytes(family) {
  const base = join(root, 'crates', 'core', 'src', family);
  const source = readFileSync(existsSync(base) ? join(base, 'mod.rs') : `${base}.rs`, 'utf8');
  const bytes = source.match(/^\/\/ wasm-stack: (\d+) bytes/m)?.[1];
  if (!bytes) throw new Error(`the source of ${family} has no wasm-stack line`);
  return bytes;
}

/** @param {string[]} args @returns {string | undefined} */
function askRustc(args) {
  const { status, stdout } = spawnSync('rustc', args, { cwd: root, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/** @returns {string | undefined} what the user must install before Rust code builds */
export function missingRust() {
  const minor = askRustc(['--version'])?.match(/^rustc 1\.(\d+)/)?.[1];
  if (Number(minor) >= OLDEST_RUST) return undefined;
  return `Rust 1.${OLDEST_RUST} or later, from https://rustup.rs`;
}

/** @param {string} triple @returns {string | undefined} what the user must run to build for it */
export function missingTarget(triple) {
  const libraries = askRustc(['--print', 'target-libdir', '--target', triple]);
  return libraries && existsSync(libraries) ? undefined : `\`rustup target add ${triple}\``;
}

/** @param {string[]} args @param {string[]} [rustFlags] */
export function cargo(args, rustFlags = []) {
  const env = { ...process.env, CARGO_TARGET_DIR: target };
  const flags = rustFlags.length > 0 && { CARGO_ENCODED_RUSTFLAGS: rustFlags.join('\x1f') };
  execFileSync('cargo', args, { cwd: root, env: { ...env, ...flags }, stdio: ['ignore', 2, 2] });
}

/** @returns {Buffer} */
export function buildAddon() {
  // macOS wants to be told that the host supplies the Node-API functions.
  const link = process.platform === 'darwin' ? ['-Clink-arg=-Wl,-undefined,dynamic_lookup'] : [];
  cargo(['rustc', '--quiet', '--locked', '--release', '-p', 'fleetcipher-node', '--', ...link]);
  /** @type {Partial<Record<NodeJS.Platform, string>>} */
  const names = { win32: 'fleetcipher_node.dll', darwin: 'libfleetcipher_node.dylib' };
  return readFileSync(join(target, 'release', names[process.platform] ?? 'libfleetcipher_node.so'));
}

/** @param {string} family @returns {Buffer} */
export function buildWasm(family) {
  const crate = ['-p', 'fleetcipher-wasm', '--features', family, '--target', WASM_TARGET];
  const link = [`-Clink-arg=-zstack-size=${stackBytes(family)}`, '-Cstrip=symbols'];
  cargo(
    ['rustc', '--quiet', '--locked', '--release', ...crate, '--', ...link],
    ['-Ctarget-feature=+simd128'],
  );
  return readFileSync(join(target, WASM_TARGET, 'release', 'fleetcipher_wasm.wasm'));
}
