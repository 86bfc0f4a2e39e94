// Builds the addon for every system on one machine. It has no `std` and links no system library, so
// Rust's own linker is enough, and no SDK is needed.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { target, tools } from '../build/paths.js';
import { compileCrate, libraryName, missingTarget } from '../build/rust.js';
import { checkStack } from '../build/stack.js';

/** Rust's target for each `${process.platform}-${process.arch}`. Linux's serve musl too. */
export const SYSTEMS = {
  'linux-x64': 'x86_64-unknown-linux-gnu',
  'linux-arm64': 'aarch64-unknown-linux-gnu',
  'darwin-arm64': 'aarch64-apple-darwin',
  'darwin-x64': 'x86_64-apple-darwin',
  'win32-x64': 'x86_64-pc-windows-msvc',
};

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

/** The Rust on PATH, then the second one of `.ci/setup/rust.sh`. Each has its own build folder. */
const TOOLCHAINS = [
  { CARGO_TARGET_DIR: target },
  {
    CARGO_TARGET_DIR: join(target, 'cross'),
    PATH: [join(tools, 'rust-cross', 'bin'), process.env.PATH].join(delimiter),
  },
];

/** @param {string} triple @returns the environment in which Cargo builds for it */
export function toolchainFor(triple) {
  const found = TOOLCHAINS.find((env) => !missingTarget(triple, { ...process.env, ...env }));
  if (!found) throw new Error(`a release needs ${missingTarget(triple)}`);
  return found;
}

/** @param {string} system @param {string} triple @returns {Promise<Buffer>} */
async function buildFor(system, triple) {
  const platform = system.split('-')[0];
  const [flavor, ...linkerArgs] = LINKERS[platform];
  const flags = ['-Clinker=rust-lld', `-Clinker-flavor=${flavor}`];
  flags.push(...linkerArgs.map((arg) => `-Clink-arg=${arg}`));
  const toolchain = toolchainFor(triple);
  const args = ['-p', 'fleetcipher-node', '--target', triple, '--', ...flags];
  const folder = join(toolchain.CARGO_TARGET_DIR, triple, 'release');
  const assembly = join(folder, 'fleetcipher_node.s');
  await compileCrate([...args, `--emit=asm=${assembly}`], [], { ...toolchain, SDKROOT: stubs });
  checkStack(system, readFileSync(assembly, 'utf8'));
  return readFileSync(join(folder, libraryName(platform)));
}

/**
 * @param {Record<string, string>} [systems] some of `SYSTEMS`
 * @returns {Promise<[system: string, addon: Buffer][]>}
 */
export function buildAddons(systems = SYSTEMS) {
  for (const triple of Object.values(systems)) toolchainFor(triple);
  writeStubs();
  // Builds that share a folder take turns under Cargo's lock.
  return Promise.all(
    Object.entries(systems).map(async ([system, triple]) => {
      return /** @type {[string, Buffer]} */ ([system, await buildFor(system, triple)]);
    }),
  );
}
