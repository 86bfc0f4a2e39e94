// Builds the addon for every system on one machine. It has no `std` and links no system library, so
// Rust's own linker is enough, and no SDK is needed.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { target } from '../build/paths.js';
import { compileCrate, libraryName, stripping } from '../build/rust.js';
import { checkStack } from '../build/stack.js';
import { rustTool, toolchainFor } from './toolchains.js';

/** Rust's target for each `${process.platform}-${process.arch}`. Linux's serve musl too. */
export const SYSTEMS = {
  'linux-x64': 'x86_64-unknown-linux-gnu',
  'linux-arm64': 'aarch64-unknown-linux-gnu',
  'linux-arm': 'armv7-unknown-linux-gnueabihf',
  'darwin-arm64': 'aarch64-apple-darwin',
  'darwin-x64': 'x86_64-apple-darwin',
  'win32-x64': 'x86_64-pc-windows-msvc',
  'win32-arm64': 'aarch64-pc-windows-msvc',
};

/** Node's name for the processor with which a target begins. @type {Record<string, string>} */
const PROCESSORS = { x86_64: 'x64', aarch64: 'arm64', armv7: 'arm', i686: 'ia32' };

/** React Native's. */
const OLDEST_IOS = '15.1';

const stubs = join(target, 'stubs');

/** Beyond those of `crates/node/build.rs`. @type {Record<string, [flavor: string, ...string[]]>} */
const LINKERS = {
  linux: ['ld.lld', `-L${stubs}`],
  // `-S` leaves out the paths of object files, which would change the file's UUID.
  darwin: ['ld64.lld', '-S', `-L${stubs}`, '-install_name', '@rpath/fleetcipher.node'],
  // Without these the file holds the time of the build and the name of a debug file.
  win32: ['lld-link', '/Brepro', '/DEBUG:NONE'],
};

/** Enough of macOS's C library to link with. Each real symbol is looked up at load time. */
const LIB_SYSTEM = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: /usr/lib/libSystem.B.dylib
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ dyld_stub_binder ]
...
`;

/** The `libc` crate, which SHA feature detection uses on Arm, asks for libraries by name. */
function writeStubs() {
  mkdirSync(stubs, { recursive: true });
  writeFileSync(join(stubs, 'libSystem.tbd'), LIB_SYSTEM);
  for (const name of ['c', 'm', 'rt', 'pthread', 'iconv']) {
    writeFileSync(join(stubs, `lib${name}.a`), '!<arch>\n');
  }
}

/**
 * Compiles the addon, and fails unless its assembly stays within the stack that it scrubs.
 *
 * @param {string} system @param {string} triple
 * @param {(folder: string) => string[]} argsFor `cargo rustc`, with a `--` among them
 * @returns {Promise<{ folder: string, assembly: string }>} the folder is that of Cargo's results
 */
async function compileAddon(system, triple, argsFor) {
  const toolchain = toolchainFor(triple);
  const isPhone = !(system in SYSTEMS);
  // Cargo locks this folder, so with one each the two packages can be built side by side.
  const targetFolder = join(toolchain.env.CARGO_TARGET_DIR, isPhone ? 'phones' : '');
  const folder = join(targetFolder, triple, 'release');
  const path = join(folder, 'fleetcipher_node.s');
  const args = ['-p', 'fleetcipher-node', '--target', triple, ...toolchain.args];
  // A call from Hermes costs microseconds, so phones scrub twice as deep and need no tuned depths.
  const factor = isPhone ? 2 : 1;
  const env = {
    ...toolchain.env,
    CARGO_TARGET_DIR: targetFolder,
    FLEETCIPHER_SCRUB_FACTOR: String(factor),
    IPHONEOS_DEPLOYMENT_TARGET: OLDEST_IOS,
    SDKROOT: stubs,
  };
  writeStubs();
  await compileCrate([...args, ...argsFor(folder), `--emit=asm=${path}`], toolchain.flags, env);
  const assembly = readFileSync(path, 'utf8');
  checkStack(system, assembly, factor);
  return { folder, assembly };
}

/** @param {string} system @param {string} triple @returns {Promise<Buffer>} */
async function buildFor(system, triple) {
  const platform = system.split('-')[0];
  const [flavor, ...linkerArgs] = LINKERS[platform];
  const flags = ['-Clinker=rust-lld', `-Clinker-flavor=${flavor}`, ...stripping(platform)];
  flags.push(...linkerArgs.map((arg) => `-Clink-arg=${arg}`));
  const { folder } = await compileAddon(system, triple, () => ['--', ...flags]);
  return readFileSync(join(folder, libraryName(platform)));
}

/**
 * @param {Record<string, string>} [systems] some of `SYSTEMS`
 * @returns {Promise<[system: string, addon: Buffer][]>}
 */
export function buildAddons(systems = SYSTEMS) {
  for (const triple of Object.values(systems)) toolchainFor(triple);
  // Builds that share a folder take turns under Cargo's lock.
  return Promise.all(
    Object.entries(systems).map(async ([system, triple]) => {
      return /** @type {[string, Buffer]} */ ([system, await buildFor(system, triple)]);
    }),
  );
}

/**
 * The addon as one object file, to be linked into an application for Android or iOS. Another
 * library there may bring Node-API or Rust's runtime too. So each Node-API name gets the prefix
 * `fleetcipher_`, and the only global is `fleetcipher_napi_register_module_v1`.
 *
 * @param {string} triple @returns {Promise<Buffer>}
 */
export async function buildObject(triple) {
  const isApple = triple.includes('-apple-');
  const system = `${isApple ? 'ios' : 'android'}-${PROCESSORS[triple.split('-')[0]]}`;
  const { folder, assembly } = await compileAddon(system, triple, (folder) => {
    return ['--crate-type', 'staticlib', '--', `--emit=obj=${join(folder, 'plain.o')}`];
  });
  const symbol = (/** @type {string} */ name) => (isApple ? `_${name}` : name);
  const names = new Set(assembly.match(/(?<=\b_?)(napi|node_api)_\w+/g));
  const [plain, prefixed] = ['plain.o', 'prefixed.o'].map((name) => join(folder, name));
  const objcopy = (/** @type {string[]} */ ...args) => execFileSync(rustTool('rust-objcopy'), args);
  const renaming = [...names].map(
    (name) => `--redefine-sym=${symbol(name)}=${symbol(`fleetcipher_${name}`)}`,
  );
  objcopy('--strip-debug', ...renaming, plain, prefixed);
  objcopy(`--keep-global-symbol=${symbol('fleetcipher_napi_register_module_v1')}`, prefixed);
  return readFileSync(prefixed);
}
