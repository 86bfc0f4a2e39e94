// For the few tests of what no public call can reach.

import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleForNode } from '../../scripts/build/bundle.js';
import { dist, root } from '../../scripts/build/paths.js';
import { temporaryFolder } from './package.js';

/** Bundles modules of src/ with the engines in dist/. Each is a member, under its key in `paths`. */
export async function bundleInternals(paths) {
  const folder = temporaryFolder();
  const filesIn = (host, end) => readdirSync(join(dist, host)).filter((file) => file.endsWith(end));
  for (const file of filesIn('node', '.node')) cpSync(join(dist, 'node', file), join(folder, file));
  const modules = filesIn('workerd', '.wasm').map((file) => [
    file.slice(0, -'.wasm'.length),
    readFileSync(join(dist, 'workerd', file)),
  ]);
  const lines = Object.entries(paths).map(
    ([name, path]) => `export * as ${name} from ${JSON.stringify(join(root, 'src', path))};`,
  );
  const [input, output] = [join(folder, 'input.js'), join(folder, 'output.cjs')];
  writeFileSync(input, lines.join('\n'));
  await bundleForNode(input, output, Object.fromEntries(modules));
  return pathToFileURL(output).href;
}
