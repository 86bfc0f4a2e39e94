import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const dist = join(root, 'dist');
export const target = join(root, 'target');

/** Where the scripts in `.ci/setup/` install programs. */
export const tools = process.env.FLEETCIPHER_TOOLS ?? join(homedir(), '.cache', 'fleetcipher');

/** @type {{ name: string, version: string, files: string[] } & Record<string, unknown>} */
export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** What `scripts/release.js` makes. */
export const tarball = join(target, 'package', `${manifest.name}-${manifest.version}.tgz`);

/** What `scripts/release/react-native.js` makes. */
export const reactNativeTarball = join(
  target,
  'react-native',
  `${manifest.name}-react-native-${manifest.version}.tgz`,
);
