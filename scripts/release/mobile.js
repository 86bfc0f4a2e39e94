// Wraps the addon as the static libraries of packages/react-native. No SDK is needed: only LLVM's
// archivers, which `.ci/setup/hermes.sh` installs.

import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildObject } from './addons.js';

const LIBRARY = 'libfleetcipher_addon.a';

/** Rust's target for each ABI. @type {Record<string, string>} */
export const ANDROID_ABIS = {
  'arm64-v8a': 'aarch64-linux-android',
  'armeabi-v7a': 'armv7-linux-androideabi',
  x86: 'i686-linux-android',
  x86_64: 'x86_64-linux-android',
};

/** For each library of the xcframework, Rust's target by Apple's name for the processor. */
const IOS_LIBRARIES = {
  'ios-arm64': { arm64: 'aarch64-apple-ios' },
  'ios-arm64_x86_64-simulator': { arm64: 'aarch64-apple-ios-sim', x86_64: 'x86_64-apple-ios' },
};

/**
 * @param {string} path of the library @param {string[]} triples
 * @param {[program: string, ...string[]]} archiver which takes the path next, and then the objects
 */
async function writeLibrary(path, triples, [program, ...args]) {
  const folder = dirname(path);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const objects = triples.map((triple) => `${triple}.o`);
  for (const [i, triple] of triples.entries()) {
    writeFileSync(join(folder, objects[i]), await buildObject(triple));
  }
  execFileSync(program, [...args, path, ...objects], { cwd: folder });
  for (const object of objects) rmSync(join(folder, object));
}

/** @param {string} contents the package's folder @param {string} abi */
export function writeAndroidLibrary(contents, abi) {
  const path = join(contents, 'android', 'libs', abi, LIBRARY);
  return writeLibrary(path, [ANDROID_ABIS[abi]], ['llvm-ar-19', 'rcsD']);
}

/** An entry of the xcframework's index. @param {string} name @param {string[]} processors */
const indexEntry = (name, processors) => `
    <dict>
      <key>LibraryIdentifier</key><string>${name}</string>
      <key>LibraryPath</key><string>${LIBRARY}</string>
      <key>SupportedArchitectures</key>
      <array>${processors.map((it) => `<string>${it}</string>`).join('')}</array>
      <key>SupportedPlatform</key><string>ios</string>
      ${name.endsWith('-simulator') ? '<key>SupportedPlatformVariant</key><string>simulator</string>' : ''}
    </dict>`;

/** @param {string} contents the package's folder */
export async function writeXcframework(contents) {
  const folder = join(contents, 'ios', 'FleetcipherAddon.xcframework');
  let entries = '';
  for (const [name, triples] of Object.entries(IOS_LIBRARIES)) {
    const path = join(folder, name, LIBRARY);
    await writeLibrary(path, Object.values(triples), ['llvm-libtool-darwin-19', '-static', '-o']);
    entries += indexEntry(name, Object.keys(triples));
  }
  writeFileSync(
    join(folder, 'Info.plist'),
    `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>AvailableLibraries</key>
  <array>${entries}
  </array>
  <key>CFBundlePackageType</key><string>XFWK</string>
  <key>XCFrameworkFormatVersion</key><string>1.0</string>
</dict>
</plist>
`,
  );
}
