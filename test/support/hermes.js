// Runs a module on Hermes, built as a React Native app is for release: bundled by Metro with
// React Native's Babel preset, minified, and compiled with optimisation. `.ci/setup/hermes.sh`
// installs the tools.

import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { root } from '../../scripts/build/paths.js';

const tools = join(root, 'test', 'hermes');
const requireTool = createRequire(join(tools, 'package.json'));

/** What a bundle can import from. */
const FOLDERS = [
  '.',
  'node_modules/@exodus',
  'node_modules/@noble',
  'bench/peers/node_modules/@noble',
  'test/hermes/node_modules/@babel/runtime',
  'test/hermes/node_modules/metro-runtime',
];

/** @param {string} entry @param {string} bundleOut @param {object} metroConfig */
async function bundle(entry, bundleOut, metroConfig) {
  const { getDefaultConfig, mergeConfig } = requireTool('metro-config');
  const config = mergeConfig(await getDefaultConfig(tools), {
    watchFolders: FOLDERS.map((folder) => join(root, folder))
      .filter(existsSync)
      .map((folder) => realpathSync(folder)),
    resolver: {
      // These three are as in React Native's own configuration.
      resolverMainFields: ['react-native', 'browser', 'main'],
      unstable_conditionNames: ['react-native'],
      platforms: ['android', 'ios'],
      extraNodeModules: { fleetcipher: root },
      nodeModulesPaths: [join(tools, 'node_modules')],
      useWatchman: false,
    },
    transformer: { allowOptionalDependencies: true },
    maxWorkers: 1,
    reporter: { update() {} },
  });
  await requireTool('metro').runBuild(mergeConfig(config, metroConfig), {
    entry,
    bundleOut,
    platform: 'android',
  });
}

/**
 * Gives what the module has passed to the global `print` by the time nothing is left to run. It
 * throws if the module does, but Hermes passes over a rejected promise in silence.
 *
 * @param {URL} entry a file in this checkout, which may import `fleetcipher` and its subpaths
 * @param {unknown} [input] for the module, which finds it in the global `input`
 * @param {object} [metroConfig] what an app's own `metro.config.js` would add
 * @returns {Promise<string>}
 */
export async function runOnHermes(entry, input, metroConfig = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'fleetcipher-'));
  try {
    const file = join(folder, 'bundle.js');
    await bundle(fileURLToPath(entry), file, metroConfig);
    writeFileSync(file, `var input = ${JSON.stringify(input)};\n${readFileSync(file, 'utf8')}`);
    const hermes = requireTool.resolve('hermes-engine-cli/linux64-bin/hermes');
    return execFileSync(hermes, ['-O', '-w', file], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
