// Bundles the source once for each kind of host. The conditions in package.json's `exports` choose
// among the results. A bundle loads several times faster than its source files would one by one.

import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { rolldown } from 'rolldown';
import { manifest, root } from './paths.js';
import { relocateMap } from './source-maps.js';

/**
 * @typedef {object} Host
 * @property {string} name the source's `BUILD`
 * @property {string} condition what chooses its source files in package.json's `imports`
 * @property {boolean} isNode whether it has Node's modules and can load an addon
 * @property {'inline' | 'file' | 'none'} wasm
 * @property {('es' | 'cjs')[]} formats
 */

/** @type {Record<string, Host>} */
export const HOSTS = {
  node: { name: 'node', condition: 'node', isNode: true, wasm: 'inline', formats: ['es', 'cjs'] },
  web: { name: 'web', condition: 'browser', isNode: false, wasm: 'inline', formats: ['es', 'cjs'] },
  // workerd compiles no WebAssembly while it runs, but imports it as modules.
  workerd: { name: 'workerd', condition: 'workerd', isNode: false, wasm: 'file', formats: ['es'] },
  // Metro and Jest both read CommonJS, and with one format an application has one copy.
  'react-native': {
    name: 'react-native',
    condition: 'react-native',
    isNode: false,
    wasm: 'none',
    formats: ['cjs'],
  },
  pure: {
    name: 'pure',
    condition: 'fleetcipher-pure',
    isNode: false,
    wasm: 'none',
    formats: ['es', 'cjs'],
  },
};

const source = join(root, 'src');

/**
 * In place of the package's forms for Node. One encodes into `Buffer`'s shared pool, where a password
 * would stay. Both require `node:buffer`, which CommonJS cannot once it is bundled into an ES module.
 */
const PORTABLE_FORMS = Object.fromEntries(
  ['@exodus/bytes/utf8.js', '@exodus/bytes/single-byte.js'].map((name) => [
    name,
    join(root, 'node_modules', name),
  ]),
);

/** @returns {string[]} the public subpaths: each file directly in `src` or `src/compat` */
export function entryPoints() {
  return ['', 'compat/']
    .flatMap((folder) => readdirSync(join(source, folder)).map((file) => folder + file))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => file.slice(0, -'.ts'.length));
}

/** The subpaths that need Node's modules. */
export const NODE_ONLY = ['file', 'node-stream', 'compat/crypto-async'];

/** What `compile` in src/engine/backends/wasm.ts reads. @param {Buffer} binary */
function inlined(binary) {
  const counts = new Uint32Array(256);
  for (const byte of binary) counts[byte]++;
  const table = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const ranks = Array.from(binary, (byte) => table.indexOf(byte));
  const high = ['', '%', '&'];
  /** @param {number} value */
  const digits = (value) => high[Math.floor(value / 86)] + String.fromCharCode(0x28 + (value % 86));
  return [...table, ...ranks].map(digits).join('');
}

/**
 * Supplies `#wasm/FAMILY`, whose default export instantiates that family's module, and whose
 * `compiled` gives the module itself.
 *
 * @param {Host} host @param {Record<string, Buffer>} modules @returns {import('rolldown').Plugin}
 */
function wasmPlugin(host, modules) {
  const runtime = JSON.stringify(join(source, 'engine', 'backends', 'wasm.ts'));
  return {
    name: 'wasm',
    resolveId(id) {
      if (id.endsWith('.wasm')) return { id, external: true, moduleSideEffects: false };
      return id.startsWith('#wasm/') ? `\0${id}` : null;
    },
    load(id) {
      if (!id.startsWith('\0#wasm/')) return null;
      const family = id.slice(id.indexOf('/') + 1);
      if (host.wasm === 'none' || !modules[family]) {
        return 'export default undefined; export const compiled = undefined;';
      }
      if (host.wasm === 'file') {
        return `import { instantiate } from ${runtime};
          import module from './${family}.wasm';
          export const compiled = () => module;
          export default () => instantiate(module);`;
      }
      return `import { compile, instantiate } from ${runtime};
        export const compiled = () => compile(${JSON.stringify(inlined(modules[family]))});
        export default () => instantiate(compiled());`;
    },
  };
}

/**
 * @param {Host} host @param {Record<string, Buffer>} modules @param {'es' | 'cjs'} format
 * @returns {import('rolldown').InputOptions}
 */
function optionsFor(host, modules, format = 'cjs') {
  const define = {
    VERSION: JSON.stringify(manifest.version),
    BUILD: JSON.stringify(host.name),
  };
  return {
    cwd: root,
    platform: host.isNode ? 'node' : 'neutral',
    resolve: { conditionNames: [host.condition, 'import', 'default'], alias: PORTABLE_FORMS },
    plugins: [wasmPlugin(host, modules)],
    // `src/engine/build.d.ts` says why `joinPath` has two forms.
    transform:
      format === 'es' && host.isNode
        ? { target: 'es2022', define, inject: { joinPath: ['node:path', 'join'] } }
        : { target: 'es2022', define: { ...define, joinPath: 'require("node:path").join' } },
    optimization: { inlineConst: { mode: 'all', pass: 3 } },
    // Comments that name each source file would hold paths of the building machine.
    experimental: { attachDebugInfo: 'none' },
  };
}

/** The modules that go in one file, with all that they import. @type {Record<string, RegExp>} */
const CORES = {
  // Node spends a millisecond or more on each file.
  node: /aead[\\/]seal\.ts$/,
  // Metro calls `require` at each use of another file's export, which slows a short call by 70%.
  'react-native': /aead[\\/](seal|cipher)\.ts$|portable[\\/]aes[\\/]/,
};

/**
 * @param {string} dist @param {string} name of the host
 * @param {Record<string, Buffer>} modules the WebAssembly of each family that has been built
 */
export async function bundle(dist, name, modules) {
  const host = HOSTS[name];
  const input = Object.fromEntries(entryPoints().map((entry) => [entry, `src/${entry}.ts`]));

  rmSync(join(dist, name), { recursive: true, force: true });
  for (const format of host.formats) {
    const extension = format === 'es' ? 'js' : 'cjs';
    const build = await rolldown({
      ...optionsFor(host, modules, format),
      input,
      // @noble/hashes has no CommonJS form, so that build takes it in.
      external: format === 'es' ? [/^node:/, /^@noble\/hashes/] : [/^node:/],
    });
    await build.write({
      dir: join(dist, name),
      format,
      entryFileNames: `[name].${extension}`,
      // `exports` hides the names that start this way.
      chunkFileNames: `shared-[name]-[hash].${extension}`,
      minifyInternalExports: false,
      exports: 'named',
      // The declarations have the doc comments, and here they would only slow the import.
      comments: { jsdoc: false },
      minify: 'dce-only',
      // Metro reads no package's source maps.
      sourcemap: name !== 'react-native',
      codeSplitting: { groups: CORES[name] ? [{ name: 'core', test: CORES[name] }] : [] },
    });
    await build.close();
  }
  if (host.isNode) await bundleForNode('src/cli/main.ts', join(dist, name, 'cli.cjs'), modules);
  for (const file of readdirSync(join(dist, name), { recursive: true, encoding: 'utf8' })) {
    if (file.endsWith('.map')) relocateMap(join(dist, name, file), dist);
  }
  if (host.wasm === 'file') {
    for (const [family, bytes] of Object.entries(modules)) {
      writeFileSync(join(dist, name, `${family}.wasm`), bytes);
    }
  }
}

/**
 * Writes a program for Node as one CommonJS file, which starts in half the time that ES modules take.
 * The progress bar goes in a second one, which only a terminal needs.
 *
 * @param {string} input @param {string} file @param {Record<string, Buffer>} modules
 */
export async function bundleForNode(input, file, modules) {
  const options = optionsFor(HOSTS.node, modules);
  const build = await rolldown({ ...options, input, external: [/^node:/] });
  await build.write({
    dir: dirname(file),
    format: 'cjs',
    entryFileNames: basename(file),
    chunkFileNames: 'shared-cli-[name].cjs',
    minify: 'dce-only',
    sourcemap: true,
  });
  await build.close();
  chmodSync(file, 0o755);
}

/**
 * Puts an addon where `src/engine/host.ts` looks for it.
 *
 * @param {string} dist @param {string} system such as `linux-x64` @param {Buffer} addon
 */
export function writeAddon(dist, system, addon) {
  const file = join(dist, 'node', `fleetcipher-${system}.node`);
  mkdirSync(dirname(file), { recursive: true });
  // A new file, since a running process may have the old one mapped.
  rmSync(file, { force: true });
  writeFileSync(file, addon);
}

/**
 * Writes the file for a `<script>` tag. It defines the global `fleetcipher`, which has the root's
 * exports, and each subpath that a browser can use as a property.
 *
 * @param {string} file @param {Record<string, Buffer>} modules
 */
export async function bundleStandalone(file, modules) {
  const code = entryPoints()
    .filter((entry) => !NODE_ONLY.includes(entry) && !entry.startsWith('compat/'))
    .map((entry) => {
      const path = JSON.stringify(join(source, `${entry}.ts`));
      return `export * ${entry === 'index' ? '' : `as ${entry}`} from ${path};`;
    });
  const id = '\0standalone';
  const options = optionsFor(HOSTS.web, modules);
  /** @type {import('rolldown').Plugin} */
  const entry = {
    name: 'standalone',
    resolveId: (wanted) => (wanted === id ? id : null),
    load: (wanted) => (wanted === id ? code.join('\n') : null),
  };
  const build = await rolldown({ ...options, input: id, plugins: [entry, options.plugins] });
  await build.write({
    file,
    format: 'iife',
    name: manifest.name,
    minify: true,
    sourcemap: true,
    postBanner: `/*! ${manifest.name} ${manifest.version}, MIT. Notices for the parts by others: NOTICES.txt */`,
  });
  await build.close();
  relocateMap(`${file}.map`, dirname(file));
}
