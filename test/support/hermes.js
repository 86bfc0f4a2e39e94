// Runs a module as a React Native application built for release: bundled by Metro, compiled to
// bytecode, and run on the Hermes and the TurboModule binding of React Native's Android libraries.
// `.ci/setup/hermes.sh` installs the tools.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { root } from '../../scripts/build/paths.js';
import {
  COMPILER,
  compilerFlags,
  hostProgram,
  linkerFlags,
  PROCESSORS,
} from '../hermes/toolchain.js';

const tools = join(root, 'test', 'hermes');
const requireTool = createRequire(join(tools, 'package.json'));

const scratch = mkdtempSync(join(tmpdir(), 'fleetcipher-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const newFolder = () => mkdtempSync(`${scratch}/`);

/** @param {string} program @param {string[]} args @param {NodeJS.ProcessEnv} [env] */
const run = (program, args, env) =>
  execFileSync(program, args, {
    encoding: 'utf8',
    env: { ...process.env, ...env },
    maxBuffer: 2 ** 26,
    stdio: 'pipe',
    timeout: 600_000,
  });

/** A path in the packages of test/hermes. @param {string} path */
export const toolPath = (path) => join(tools, 'node_modules', path);

/** What a bundle can import from, besides the project. */
const FOLDERS = [
  '.',
  'node_modules/@exodus',
  'node_modules/@noble',
  'bench/peers/node_modules/@noble',
  'test/hermes/node_modules',
];

/**
 * @typedef {object} BundleOptions
 * @property {string} [project] where fleetcipher's packages are installed, if not the checkout's
 * @property {object} [metroConfig] what an application's own `metro.config.js` would add
 */

/** @param {BundleOptions} options */
function metroSettings({ project, metroConfig = {} }) {
  const { getDefaultConfig, mergeConfig } = requireTool('@react-native/metro-config');
  const folders = [...FOLDERS.map((folder) => join(root, folder)), ...(project ? [project] : [])];
  const settings = {
    watchFolders: folders.filter(existsSync).map((folder) => realpathSync(folder)),
    resolver: {
      extraNodeModules: {
        fleetcipher: project ? join(project, 'node_modules/fleetcipher') : root,
        'fleetcipher-react-native': project
          ? join(project, 'node_modules/fleetcipher-react-native')
          : join(root, 'packages/react-native'),
      },
      nodeModulesPaths: [toolPath('')],
      blockList: [new RegExp(`^${root}${project ? '(target|dist)' : 'target'}/`)],
      /** @type {(context: any, name: string, platform: string) => unknown} */
      resolveRequest: (context, name, platform) =>
        context.resolveRequest(
          context,
          name === 'react-native' ? join(tools, 'react-native.js') : name,
          platform,
        ),
      useWatchman: false,
    },
    // React Native's set-up needs the native modules of a whole application.
    serializer: { getModulesRunBeforeMainModule: () => [], getPolyfills: () => [] },
    maxWorkers: 1,
    reporter: { update() {} },
  };
  return mergeConfig(getDefaultConfig(tools), settings, metroConfig);
}

/**
 * @param {URL} entry a file in this checkout, which may import fleetcipher's packages
 * @param {BundleOptions} [options]
 * @returns {Promise<string>} the path of its bytecode
 */
export async function bundle(entry, options = {}) {
  const folder = newFolder();
  const [bundleOut, bytecode] = [join(folder, 'bundle.js'), join(folder, 'bundle.hbc')];
  const build = { entry: fileURLToPath(entry), bundleOut, platform: 'android' };
  await requireTool('metro').runBuild(metroSettings(options), build);
  const compiler = toolPath('hermes-compiler/hermesc/linux64-bin/hermesc');
  run(compiler, ['-emit-binary', '-O', '-w', '-out', bytecode, bundleOut]);
  return bytecode;
}

/**
 * Compiles and links fleetcipher-react-native by its CMakeLists.txt, as Gradle would have it done.
 *
 * @param {string} contents the package's folder @param {string} processor
 * @returns {string} the path of the application's library
 */
export function linkModules(contents, processor) {
  const [target, folder] = [PROCESSORS[processor], newFolder()];
  const variables = {
    ANDROID_ABI: target.abi,
    CMAKE_BUILD_TYPE: 'Release',
    CMAKE_CXX_COMPILER: COMPILER,
    CMAKE_CXX_FLAGS: compilerFlags(target).join(' '),
    CMAKE_POSITION_INDEPENDENT_CODE: 'ON',
    CMAKE_SHARED_LINKER_FLAGS: linkerFlags(target).join(' '),
    CMAKE_TRY_COMPILE_TARGET_TYPE: 'STATIC_LIBRARY',
    PACKAGE: contents,
    PROJECT_BUILD_DIR: folder,
    REACT_ANDROID_DIR: toolPath('react-native/ReactAndroid'),
  };
  const definitions = Object.entries(variables).map(([name, value]) => `-D${name}=${value}`);
  run('cmake', ['-S', join(tools, 'application'), '-B', folder, ...definitions]);
  run('cmake', ['--build', folder, '--parallel', '2']);
  return join(folder, 'libappmodules.so');
}

/**
 * Gives what the module passes to the global `print`. test/hermes/host/globals.js has the others.
 *
 * @param {string} bytecode
 * @param {object} [options]
 * @param {unknown} [options.input] for the module, which finds it in the global `input`
 * @param {string} [options.processor] `x64` or `arm64`
 * @param {string} [options.modules] from `linkModules`
 * @param {NodeJS.ProcessEnv} [options.env]
 * @returns {string}
 */
export function runBytecode(bytecode, { input, processor = 'x64', modules, env } = {}) {
  const inputScript = join(newFolder(), 'input.js');
  writeFileSync(inputScript, `var input = ${JSON.stringify(input)};`);
  const scripts = [
    join(tools, 'host', 'globals.js'),
    toolPath('unorm/lib/unorm.js'),
    inputScript,
    bytecode,
  ];
  const target = PROCESSORS[processor];
  const [program, ...args] = [
    ...target.emulator,
    hostProgram(target),
    ...(modules ? [modules] : []),
    ...scripts,
  ];
  return run(program, args, env);
}

/** On the checkout's js engine. @param {URL} entry @param {unknown} [input] @param {object} [metroConfig] */
export async function runOnHermes(entry, input, metroConfig) {
  return runBytecode(await bundle(entry, { metroConfig }), { input });
}
