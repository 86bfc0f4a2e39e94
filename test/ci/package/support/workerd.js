import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { esbuild } from './app.js';

/** Bundles `entry` as Wrangler does. Gives the folder in which `workerd test config.capnp` runs it. */
export async function bundleForWorkerd(app, entry) {
  await esbuild(app, entry, 'workerd/main.js', {
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    loader: { '.wasm': 'copy' },
  });
  const cwd = join(app, 'workerd');
  const modules = readdirSync(cwd)
    .filter((file) => file.endsWith('.wasm'))
    .map((file) => `(name = "${file}", wasm = embed "${file}")`);
  writeFileSync(
    join(cwd, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (
      compatibilityDate = "2025-01-01",
      modules = [(name = "main.js", esModule = embed "main.js"), ${modules.join()}],
    ))]);`,
  );
  return cwd;
}
