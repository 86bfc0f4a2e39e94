// Builds the tarball of fleetcipher-react-native, in target/react-native/. It prints the tarball's
// SHA-256 and path.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeNotices } from '../build/notices.js';
import { manifest, reactNativeTarball, root } from '../build/paths.js';
import { ANDROID_ABIS, writeAndroidLibrary, writeXcframework } from './mobile.js';

const source = join(root, 'packages', 'react-native');

// fleetcipher refuses an addon of another version.
const { version, peerDependencies } = JSON.parse(
  readFileSync(join(source, 'package.json'), 'utf8'),
);
if (version !== manifest.version || peerDependencies.fleetcipher !== manifest.version) {
  throw new Error(`${source} must have, and depend on, version ${manifest.version}`);
}

const contents = join(dirname(reactNativeTarball), 'contents');
rmSync(dirname(contents), { recursive: true, force: true });
cpSync(source, contents, { recursive: true });
cpSync(join(root, 'LICENSE'), join(contents, 'LICENSE'));
cpSync(join(root, 'docs', 'react-native.md'), join(contents, 'README.md'));
writeNotices(contents, { hasRust: true, hasJavaScript: false });

await Promise.all([
  ...Object.keys(ANDROID_ABIS).map((abi) => writeAndroidLibrary(contents, abi)),
  writeXcframework(contents),
]);

execFileSync('npm', ['pack', '--silent', '--pack-destination', '..'], { cwd: contents });
const digest = createHash('sha256').update(readFileSync(reactNativeTarball)).digest('hex');
console.log(`${digest}  ${reactNativeTarball}`);
