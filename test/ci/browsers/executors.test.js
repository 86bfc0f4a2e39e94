// The executors on WebCrypto and in Web Workers, in real browsers. The files that run in the page
// are tests for Node's runner, with host/ standing in for what they use of Node.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { BROWSERS, launchBrowser } from '../../runtimes/index.js';

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

const bundle = (path) =>
  buildSync({
    entryPoints: [beside(path)],
    alias: {
      'node:test': beside('host/test.js'),
      'node:assert/strict': beside('host/assert.js'),
      'node:crypto': beside('host/crypto.js'),
    },
    inject: [beside('host/globals.js')],
    bundle: true,
    write: false,
  }).outputFiles[0].text;

/** The page at /N has the script and the headers of `pages[N]`. */
const pages = [];
const server = createServer((request, response) => {
  const { script, headers } = pages[Number.parseInt(request.url.slice(1), 10)] ?? {};
  if (!script) return response.writeHead(404).end();
  const isScript = request.url.endsWith('.js');
  const type = `text/${isScript ? 'javascript' : 'html'}; charset=utf-8`;
  response.writeHead(200, { ...headers, 'Content-Type': type });
  // An element's id makes a global, which must not pass for the setting.
  const html = `<!doctype html><p id=FLEETCIPHER_ENGINE><script src=${request.url}.js></script>`;
  response.end(isScript ? script : html);
}).listen(0, '127.0.0.1');
await once(server, 'listening');
server.unref();

/** For `allocShared` to give shared memory. */
const ISOLATED = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const SUITES = {
  'WebCrypto and its hazards': [bundle('../../support/web/webcrypto.js'), ISOLATED],
  'asynchronous calls equal synchronous ones': [
    bundle('../../engine/async/equality.test.js'),
    ISOLATED,
  ],
  'the js engine gives the same results once it is optimised': [bundle('hot-page.js'), {}],
  'derivations in a Worker': [bundle('worker-page.js'), {}],
};

const policyScript = bundle('policy-page.js');
const WASM = "script-src 'self' 'wasm-unsafe-eval'";
const POLICIES = {
  'a policy that forbids Workers': { policy: `${WASM}; worker-src 'none'` },
  'a policy that is silent about them': { policy: WASM },
  'Trusted Types': { policy: "require-trusted-types-for 'script'" },
  'a policy without WebAssembly': { policy: "default-src 'self'", engine: 'js', tried: 0 },
  'a policy with Workers but no WebAssembly': {
    policy: "default-src 'self'; worker-src blob:",
    engine: 'js',
    tried: 0,
  },
  'a Worker that never answers': { standIn: 'silent' },
  'a Worker that cannot be sent a module': { standIn: 'unsendable', tried: undefined },
  'the js engine by choice': { forced: 'js', engine: 'js', tried: 0, usesWebCrypto: false },
};

for (const name of BROWSERS) {
  describe(name, () => {
    let browser;
    let page;
    before(async () => {
      browser = await launchBrowser(name);
      page = await browser.newPage();
    });
    after(() => browser?.close());

    const open = (script, headers) =>
      page.goto(`http://127.0.0.1:${server.address().port}/${pages.push({ script, headers }) - 1}`);

    for (const [title, [script, headers]] of Object.entries(SUITES)) {
      test(title, async () => {
        await open(script, headers);
        const { count, failures } = await page.evaluate('runTests()');
        assert.deepEqual(failures, []);
        assert.ok(count > 0, 'the page has tests');
      });
    }

    for (const [title, { policy, standIn, forced, ...changes }] of Object.entries(POLICIES)) {
      test(`this thread derives keys in slices, with ${title}`, async () => {
        const setting = forced ? `globalThis.FLEETCIPHER_ENGINE = '${forced}';` : '';
        await open(setting + policyScript, policy && { 'Content-Security-Policy': policy });
        const outcome = await page.evaluate(`underPolicy('${standIn ?? 'real'}')`);
        const usual = { engine: 'wasm', isRight: true, yields: true, usesWebCrypto: true };
        const expected = { ...usual, tried: 1, jobs: 0, errors: [], ...changes };
        assert.deepEqual(outcome, { ...expected, tried: expected.tried ?? outcome.tried });
      });
    }

    test("the manual's policy lets a Worker run, and so does choosing the wasm engine", async () => {
      const headers = { 'Content-Security-Policy': `${WASM}; worker-src blob:` };
      await open(`globalThis.FLEETCIPHER_ENGINE = 'wasm';${policyScript}`, headers);
      // On a loaded machine the first Worker can be late.
      let outcome;
      for (let tries = 0; tries < 10 && !outcome?.jobs; tries++) {
        outcome = await page.evaluate("underPolicy('real')");
      }
      assert.deepEqual([outcome.isRight, outcome.usesWebCrypto], [true, false]);
      assert.ok(outcome.jobs > 0);
    });
  });
}
