// Every subpath on the runtimes of the edge: Next.js's and workerd.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { entryPoints, NODE_ONLY } from '../../../scripts/build/bundle.js';
import { programs } from '../../runtimes/index.js';
import { run, temporaryFolder } from '../../support/package.js';
import { esbuild, importTool, installApp } from './support/app.js';
import { assertReport } from './support/report.js';
import { assertOtherAnswers, given } from './support/subpaths.js';
import { bundleForWorkerd, configureWorkerd, fromManual } from './support/workerd.js';

const app = installApp();
writeFileSync(join(app, 'given.json'), JSON.stringify(given));

function assertAnswers([report, others], engine) {
  assertOtherAnswers(others);
  assertReport(report, engine);
}

function onWorkerd(cwd) {
  const { stdout, stderr } = run(programs.workerd, ['test', 'config.capnp'], { cwd });
  return JSON.parse((stdout + stderr).match(/^\[.*\]$/m)[0]);
}

test('the application imports every subpath that is not for Node alone', () => {
  const code = ['library.js', 'subpaths.js'].map((file) => readFileSync(join(app, file), 'utf8'));
  const imported = code.join().match(/(?<=from 'fleetcipher\/)[^.']+/g);
  const reached = ['index', ...imported, ...NODE_ONLY];
  assert.deepEqual(
    entryPoints().filter((entry) => !reached.includes(entry)),
    [],
  );
});

test('edge-runtime: js', async () => {
  const { EdgeRuntime } = await importTool('edge-runtime');
  const options = { conditions: ['edge-light'], globalName: 'app' };
  const initialCode = readFileSync(await esbuild(app, 'edge.js', 'site/edge.js', options), 'utf8');
  assertAnswers(JSON.parse(await new EdgeRuntime({ initialCode }).evaluate('app.answer()')), 'js');
});

test("workerd, by the manual's options for esbuild: wasm", async () => {
  assertAnswers(onWorkerd(await bundleForWorkerd(app, 'edge.js')), 'wasm');
});

describe('workerd, by a Vite build with no loader for its WebAssembly', () => {
  /** Adds what Shopify's plugin for Hydrogen does to the configuration. */
  async function viteBuild(configFile) {
    const { build, defaultClientConditions } = await importTool('vite');
    const resolve = { conditions: ['worker', 'workerd', ...defaultClientConditions] };
    const config = () => ({ resolve, ssr: { noExternal: true, target: 'webworker', resolve } });
    const outDir = temporaryFolder();
    await build({
      root: app,
      configFile,
      logLevel: 'silent',
      plugins: [{ name: 'oxygen', config }],
      build: { ssr: 'edge.js', outDir, rolldownOptions: { output: { entryFileNames: 'main.js' } } },
    });
    return configureWorkerd(outDir);
  }

  test("with the manual's setting: js", async () => {
    assertAnswers(onWorkerd(await viteBuild(fromManual(app, 'vite.config.mjs'))), 'js');
  });
  test('control: without it the build fails', () => assert.rejects(viteBuild(false), /\.wasm/));
});

test("at workerd's global scope a call names what is forbidden, and works later", async () => {
  const [atGlobalScope, inHandler] = onWorkerd(await bundleForWorkerd(app, 'global-scope.js'));
  const { argon2id, ...forbidden } = atGlobalScope;
  assert.equal(argon2id, 'works');
  for (const outcome of Object.values(forbidden)) {
    assert.match(outcome, /^ERR_NOT_ALLOWED: .*global scope/);
  }
  assert.deepEqual(new Set(Object.values(inHandler)), new Set(['works']));
});
