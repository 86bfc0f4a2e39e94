import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { root } from '../../../../scripts/build/paths.js';
import { temporaryFolder } from '../../../support/package.js';

/** Saves in `folder` the file that docs/platforms.md prints under `name`, and gives its path. */
export function fromManual(folder, name) {
  const manual = readFileSync(join(root, 'docs', 'platforms.md'), 'utf8');
  const blocks = [...manual.matchAll(/^```javascript\n\/\/ (\S+)\n(.*?)^```/gms)];
  writeFileSync(join(folder, name), blocks.find(([, title]) => title === name)[2]);
  return join(folder, name);
}

/** Lets `workerd test config.capnp` run the main.js in the folder `cwd`, which it gives back. */
export function configureWorkerd(cwd) {
  const modules = readdirSync(cwd)
    .filter((file) => file.endsWith('.wasm'))
    .map((file) => `, (name = "${file}", wasm = embed "${file}")`);
  writeFileSync(
    join(cwd, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (
      compatibilityDate = "2025-01-01",
      modules = [(name = "main.js", esModule = embed "main.js")${modules.join('')}],
    ))]);`,
  );
  return cwd;
}

/** Bundles `entry` with the manual's options for esbuild and no others, and configures workerd. */
export async function bundleForWorkerd(app, entry) {
  const { default: options } = await import(pathToFileURL(fromManual(app, 'esbuild.config.mjs')));
  const cwd = temporaryFolder();
  await build({ ...options, entryPoints: [join(app, entry)], outfile: join(cwd, 'main.js') });
  return configureWorkerd(cwd);
}
