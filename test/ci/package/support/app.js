import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { projectWith, releaseTarball } from '../../../support/package.js';

/** A project with the files of ../app that has installed the package, by default as released. */
export function installApp(specifier = releaseTarball(), options = {}) {
  const folder = projectWith(specifier, options);
  cpSync(new URL('../app', import.meta.url), folder, { recursive: true });
  return folder;
}

const tools = new URL('../tools/', import.meta.url);

/** A path in the packages of ../tools. */
export const toolPath = (path) => fileURLToPath(new URL(`node_modules/${path}`, tools));
export const importTool = (name) => import(pathToFileURL(createRequire(tools).resolve(name)));

/** Bundles `entry` into `outfile`, both in `folder`, with no warning. Returns the result's path. */
export async function esbuild(folder, entry, outfile, options) {
  const { warnings } = await build({
    absWorkingDir: folder,
    entryPoints: [entry],
    outfile,
    bundle: true,
    logLevel: 'silent',
    ...options,
  });
  assert.deepEqual(warnings, []);
  return join(folder, outfile);
}
