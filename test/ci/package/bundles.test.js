// Bundles, run in the browsers and in Node.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { promisify } from 'node:util';
import { BROWSERS, launchBrowser } from '../../runtimes/index.js';
import { run, temporaryFolder } from '../../support/package.js';
import { esbuild, importTool, installApp } from './support/app.js';
import { assertReport } from './support/report.js';

const app = installApp();
const site = join(app, 'site');

async function webpack(entry, filename, config) {
  const { default: compile } = await importTool('webpack');
  const output = { path: site, filename };
  const stats = await promisify(compile)({
    context: app,
    mode: 'production',
    entry,
    output,
    // The hint is about size alone, and these bundles hold the whole library.
    performance: false,
    optimization: { minimize: false },
    ...config,
  });
  const { errors, warnings } = stats.toJson({ all: false, errors: true, warnings: true });
  assert.deepEqual([...errors, ...warnings], []);
  return join(site, filename);
}

async function vite(input, entryFileNames) {
  const { build, createLogger } = await importTool('vite');
  const warnings = [];
  const warn = (message) => warnings.push(message);
  await build({
    root: app,
    configFile: false,
    logLevel: 'warn',
    customLogger: { ...createLogger('silent'), warn, warnOnce: warn, error: warn },
    build: {
      outDir: site,
      emptyOutDir: false,
      rolldownOptions: { input: join(app, input), output: { entryFileNames } },
    },
  });
  assert.deepEqual(warnings, []);
}

await esbuild(app, 'page.js', 'site/esbuild.js', { minify: true });
await esbuild(app, 'page-with-global.js', 'site/with-global.js');
await webpack('./page.js', 'webpack.js');
await vite('page.js', 'vite.js');
copyFileSync(
  join(app, 'node_modules/fleetcipher/dist/fleetcipher.min.js'),
  join(site, 'standalone.js'),
);

const NO_WASM = "default-src 'self'";
const WITH_WASM = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

const server = createServer(async ({ url }, response) => {
  const { pathname, searchParams } = new URL(url, 'http://127.0.0.1');
  const policy = searchParams.get('policy');
  if (policy) response.setHeader('content-security-policy', policy);
  const isScript = pathname.endsWith('.js');
  response.setHeader('content-type', `text/${isScript ? 'javascript' : 'html'}; charset=utf-8`);
  response.end(isScript ? await readFile(join(site, basename(pathname))) : '<!doctype html>');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
server.unref();

/** Runs in the page. */
function loadAndListen(scripts, isWorker, query) {
  return new Promise((resolve, reject) => {
    const scope = isWorker ? new Worker(`${scripts[0]}${query}`) : window;
    scope.onmessage = ({ data }) => resolve(data);
    scope.onerror = (error) => reject(new Error(error.message ?? error));
    for (const src of isWorker ? [] : scripts) {
      const type = src === 'vite.js' ? 'module' : '';
      document.head.append(
        Object.assign(document.createElement('script'), { src, type, async: false }),
      );
    }
  });
}

const ROWS = [
  ['esbuild', 'wasm', ['esbuild.js']],
  ['webpack', 'wasm', ['webpack.js']],
  ['Vite', 'wasm', ['vite.js']],
  ['the standalone script', 'wasm', ['standalone.js', 'with-global.js']],
  ['a policy that allows WebAssembly', 'wasm', ['esbuild.js'], { policy: WITH_WASM }],
  ['a policy that forbids it', 'js', ['esbuild.js'], { policy: NO_WASM }],
  ['a Web Worker', 'wasm', ['esbuild.js'], { isWorker: true }],
  ['a Web Worker under that policy', 'js', ['esbuild.js'], { isWorker: true, policy: NO_WASM }],
];

for (const name of BROWSERS) {
  describe(name, { timeout: 600_000 }, () => {
    let browser;
    let page;
    before(async () => {
      browser = await launchBrowser(name);
      page = await browser.newPage();
    });
    after(() => browser.close());
    for (const [title, engine, scripts, { policy = '', isWorker = false } = {}] of ROWS) {
      test(`${title}: ${engine}`, async () => {
        const query = `?${new URLSearchParams({ policy })}`;
        await page.goto(`http://127.0.0.1:${server.address().port}/${query}`);
        assertReport(await page.evaluate(loadAndListen, scripts, isWorker, query), engine);
      });
    }
  });
}

describe('one file for Node, moved away from node_modules', () => {
  const addon = 'fleetcipher-linux-x64.node';
  function runAlone(bundle, { withAddon = false } = {}) {
    const cwd = temporaryFolder();
    copyFileSync(bundle, join(cwd, basename(bundle)));
    if (withAddon)
      copyFileSync(join(app, 'node_modules/fleetcipher/dist/node', addon), join(cwd, addon));
    const { stdout, stderr } = run(process.execPath, [basename(bundle)], { cwd });
    assert.equal(stderr, '');
    return stdout;
  }

  for (const entry of ['main.js', 'main.cjs']) {
    for (const [format, extension] of Object.entries({ esm: 'mjs', cjs: 'cjs' })) {
      test(`esbuild, from ${entry} to ${format}: wasm`, async () => {
        const bundle = await esbuild(app, entry, `site/node.${extension}`, {
          platform: 'node',
          format,
        });
        assertReport(runAlone(bundle), 'wasm');
        // A change of module system loses the bundle's own location.
        if (entry.endsWith('.cjs') !== (format === 'cjs')) return;
        assertReport(runAlone(bundle, { withAddon: true }), 'native');
      });
    }
  }

  test('webpack: wasm, and native with the addon beside it', async () => {
    const bundle = await webpack('./main.js', 'node.cjs', { target: 'node' });
    assertReport(runAlone(bundle), 'wasm');
    assertReport(runAlone(bundle, { withAddon: true }), 'native');
  });
});
