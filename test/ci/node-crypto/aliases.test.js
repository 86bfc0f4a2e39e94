// Packages that were written for node:crypto, bundled with the settings that the manual gives.

import assert from 'node:assert/strict';
import { createHmac, generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { root } from '../../../scripts/build/paths.js';
import { launchBrowser } from '../../runtimes/index.js';
import { foreignCase } from '../../support/foreign.js';
import { runOnHermes } from '../../support/hermes.js';
import { temporaryFolder } from '../../support/package.js';
import { serveOnWorkerd } from '../../support/workerd.js';
import { esbuild, importTool, toolPath } from '../package/support/app.js';
import { read, write } from './packages/exchange.js';
import { report } from './packages/tokens.js';

const text = 'Café 😀 at noon';
const question = { text, written: await write(text) };
const expected = await read(question.written);

/** The host read what Node wrote, and Node reads what the host wrote. */
async function assertAnswer(answer) {
  assert.match(answer, /^\[/);
  const [theirReading, written] = JSON.parse(answer);
  assert.deepEqual(theirReading, expected);
  assert.deepEqual(await read(written), expected);
}

test('on Node, the packages read their own data and refuse forgeries', () => {
  assert.deepEqual(expected, {
    texts: [text, text, text],
    keyIndexes: [1, -1],
    forgedCookie: false,
    wrongSecret: 'Unsupported state or unable to authenticate data',
    md5: question.written.md5,
  });
});

const hs256 = foreignCase('hs256-through-alias');
const { lengths } = foreignCase('random-fill-through-alias').right;
const publicKey = generateKeyPairSync('rsa', { modulusLength: 2048 }).publicKey.export({
  type: 'spki',
  format: 'pem',
});
const signed = hs256.right.token.replace(/\.[^.]*$/, '');
const tokenInputs = {
  payload: hs256.input.payload,
  secret: hs256.parameters.secret,
  forged: `${signed}.${createHmac('sha256', publicKey).update(signed).digest('base64url')}`,
  publicKey,
};
const tokenReport = {
  token: hs256.right.token,
  payload: hs256.input.payload,
  accepted: [false, false],
  lengths: [...lengths, ...lengths],
  versions: [1, 4, 4],
  named: 'cfbff0d1-9375-5685-968c-48ce8b15ae17',
};

test('on Node, jsonwebtoken, uuid and nanoid give what the other hosts must', () => {
  assert.deepEqual(report(tokenInputs), tokenReport);
});

/** Their builds for browsers do not import `crypto`, and so would test nothing. */
function leaveOnlyNodeBuild(path) {
  const { browser: _, exports: __, ...rest } = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify(rest));
}

/** A project with the packages, this build of fleetcipher, and each file that the manual shows. */
function makeProject() {
  const folder = temporaryFolder();
  const copy = (from, to) => cpSync(from, join(folder, to), { recursive: true, dereference: true });
  copy(fileURLToPath(new URL('packages', import.meta.url)), '.');
  for (const name of ['nanoid', 'uuid']) {
    leaveOnlyNodeBuild(join(folder, 'node_modules', name, 'package.json'));
  }
  for (const part of ['package.json', 'dist/web', 'dist/workerd']) {
    copy(join(root, part), `node_modules/fleetcipher/${part}`);
  }
  copy(join(root, 'node_modules/@noble/hashes'), 'node_modules/@noble/hashes');
  symlinkSync(toolPath('webpack'), join(folder, 'node_modules/webpack'));
  const manual = readFileSync(join(root, 'docs/reference/node-crypto.md'), 'utf8');
  for (const [, name, code] of manual.matchAll(/^```javascript\n\/\/ (\S+)\n(.*?)^```/gms)) {
    writeFileSync(join(folder, name), code);
  }
  return folder;
}

const project = makeProject();
const requireInProject = createRequire(join(project, 'package.json'));

/** Each writes `site/NAME.js`. */
const BUNDLERS = {
  async vite() {
    const { build } = await importTool('vite');
    const rolldownOptions = {
      input: join(project, 'page.js'),
      output: { entryFileNames: 'vite.js' },
    };
    await build({
      root: project,
      logLevel: 'error',
      build: { outDir: 'site', emptyOutDir: false, minify: false, rolldownOptions },
    });
  },
  async webpack() {
    const stats = await promisify(requireInProject('webpack'))({
      ...requireInProject('./webpack.config.cjs'),
      context: project,
      mode: 'production',
      entry: './page.js',
      output: { path: join(project, 'site'), filename: 'webpack.js' },
      optimization: { minimize: false },
    });
    assert.deepEqual(stats.toJson({ all: false, errors: true }).errors, []);
  },
};

async function serveSite(t) {
  const server = createServer(({ url }, response) => {
    const [, name, isScript] = /^\/(vite|webpack)(\.js)?$/.exec(url) ?? [];
    response.setHeader('content-type', `text/${isScript ? 'javascript' : 'html'}; charset=utf-8`);
    if (isScript) response.end(readFileSync(join(project, 'site', `${name}.js`)));
    else response.end(`<!doctype html><script type=module src=${name}.js></script>`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test('in Chromium', async (t) => {
  const browser = await launchBrowser('chromium');
  t.after(() => browser.close());
  const site = await serveSite(t);
  for (const [name, bundle] of Object.entries(BUNDLERS)) {
    await t.test(`through ${name}`, async () => {
      await bundle();
      const page = await browser.newPage();
      const errors = [];
      page.on('pageerror', (error) => errors.push(error));
      await page.goto(`${site}/${name}`, { timeout: 0 });
      assert.deepEqual(errors, []);
      await assertAnswer(await page.evaluate((given) => globalThis.answer(given), question));
      const reported = await page.evaluate((given) => globalThis.report(given), tokenInputs);
      assert.deepEqual(reported, tokenReport);
      assert.equal(await page.evaluate('engine().name'), 'wasm');
    });
  }
});

test('on workerd, through esbuild', async (t) => {
  const { default: config } = await import(pathToFileURL(join(project, 'esbuild.config.mjs')));
  const options = { ...config, format: 'esm', loader: { '.wasm': 'copy' } };
  const bundle = await esbuild(project, 'workerd.js', 'worker/main.js', options);
  // At this date workerd has none of Node's modules or globals.
  const port = await serveOnWorkerd(t, pathToFileURL(bundle), '2025-01-01');
  const ask = (path, body) =>
    fetch(`http://127.0.0.1:${port}/${path}`, { method: 'POST', body: JSON.stringify(body) });
  await assertAnswer(await (await ask('', question)).text());
  assert.deepEqual(await (await ask('tokens', tokenInputs)).json(), tokenReport);
  assert.match(readFileSync(bundle, 'utf8'), /randomFillSync\(rnds8Pool\)/);
  assert.match(readFileSync(bundle, 'utf8'), /randomFillSync\(pool\d*\)/);
});

test('on Hermes, through Metro', async () => {
  const entry = new URL('packages/hermes.js', import.meta.url);
  await assertAnswer(await runOnHermes(entry, question, requireInProject('./metro.config.cjs')));
});
