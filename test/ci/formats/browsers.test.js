// Streams in browsers, which never call a transformer's `cancel`, and the manual's recipe for them.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { ageDecrypt } from 'fleetcipher/age';
import { BROWSERS, launchBrowser } from '../../runtimes/index.js';
import { assertBytes } from '../../support/bytes.js';

const manual = readFileSync(new URL('../../../docs/files.md', import.meta.url), 'utf8');
const [, recipe] = /## A large file in a browser.*?```js\n(.*?)```/s.exec(manual);
const [{ text: script }] = buildSync({
  stdin: {
    // At the default work factor, the test would mostly wait for scrypt.
    contents: `${recipe.replace('ageEncryptStream(passphrase', '$&, { workFactor: 4 }')}
      export * from './browser-app.js';`,
    resolveDir: fileURLToPath(new URL('.', import.meta.url)),
  },
  bundle: true,
  globalName: 'app',
  write: false,
}).outputFiles;

let stored = { bytes: Buffer.alloc(0), parts: 0 };
const server = createServer(async (request, response) => {
  if (request.url === '/app.js') return response.end(script);
  if (request.url !== '/file')
    return response.end('<!doctype html><meta charset=utf-8><script src=app.js></script>');
  if (request.method === 'GET') return response.end(stored.bytes);
  const earlier = stored.bytes.subarray(0, Number(request.headers['upload-offset']));
  stored = {
    bytes: Buffer.concat([earlier, ...(await request.toArray())]),
    parts: earlier.length > 0 ? stored.parts + 1 : 1,
    isComplete: request.headers['upload-complete'] === '?1',
  };
  response.end();
}).listen(0, '127.0.0.1');
await once(server, 'listening');
server.unref();

for (const name of BROWSERS) {
  describe(name, () => {
    let browser;
    let page;
    before(async () => {
      browser = await launchBrowser(name);
      page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
    });
    after(() => browser?.close());

    test('a stream is a TransformStream, and can be transferred', async () => {
      assert.equal(await page.evaluate('app.isTransformStream()'), true);
      // WebKit can transfer no stream.
      if (name === 'webkit') return;
      assert.deepEqual(await page.evaluate('app.transferred()'), Array(32).fill(7));
    });

    test('a cancelled or aborted stream wipes its key', async () => {
      assert.deepEqual(await page.evaluate("app.keyAround('cancel')"), [7, 0]);
      assert.deepEqual(await page.evaluate("app.keyAround('abort')"), [7, 0]);
    });

    test('a cancelled stream stops its scrypt', async () => {
      assert.deepEqual(await page.evaluate('app.cancelledScrypt()'), [0, 'enough']);
    });

    test('the recipe uploads and downloads a file, and keeps the error of a wrong passphrase', async () => {
      const length = 12_000_000;
      const outcome = await page.evaluate(async (length) => {
        const data = new Uint8Array(length).map((_, i) => i % 251);
        await app.upload(new Blob([data]), '/file', 'right');
        const handle = await app.newFileHandle();
        await app.download('/file', handle, 'right');
        const code = await app.download('/file', handle, 'wrong').catch((error) => error.code);
        const saved = new Uint8Array(await (await handle.getFile()).arrayBuffer());
        return { code, length: saved.length, isRight: saved.every((byte, i) => byte === data[i]) };
      }, length);
      assert.deepEqual(outcome, { code: 'ERR_AUTHENTICATION', length, isRight: true });
      assert.ok(stored.parts > 1 && stored.isComplete);
      assertBytes(
        await ageDecrypt('right', stored.bytes),
        new Uint8Array(length).map((_, i) => i % 251),
      );
    });
  });
}
