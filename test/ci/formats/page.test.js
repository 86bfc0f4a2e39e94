// The page in examples/browser, in Chromium. SCREENSHOTS=FOLDER also saves pictures of it.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { ageDecryptStream, ageEncryptStream } from 'fleetcipher/age';
import { launchBrowser } from '../../runtimes/index.js';
import { assertBytes, seeded } from '../../support/bytes.js';
import { scratch, until } from '../../support/command.js';
import { through } from '../../support/streams.js';

const plain = seeded('page').bytes(20_000_000);
const serve = fileURLToPath(new URL('../../../examples/browser/serve.js', import.meta.url));
const server = spawn(process.execPath, [serve, '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
process.on('exit', () => server.kill());
let url;
for await (const line of createInterface(server.stdout)) {
  url = line.match(/^Open (\S+)/)?.[1];
  if (url) break;
}
const browser = await launchBrowser('chromium');
after(async () => {
  server.kill();
  await browser.close();
});

/** A new tab, whose downloads go to `folder`. The test fails if the page logs any error. */
async function openPage(t, folder) {
  const downloadBehavior = folder && { policy: 'allow', downloadPath: folder };
  const context = await browser.createBrowserContext({ downloadBehavior });
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  page.setDefaultTimeout(120_000);
  await page.goto(url);
  return page;
}

const textOf = (page, selector) => page.$eval(selector, (node) => node.textContent);
const waitForText = (page, selector, pattern) =>
  page.waitForFunction(
    (query, source) => new RegExp(source).test(document.querySelector(query).textContent),
    { polling: 50 },
    selector,
    pattern.source,
  );

async function drop(page, path) {
  const session = await page.createCDPSession();
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 20, y: 20, data });
  }
  await waitForText(page, '#file-detail', /bytes|MB/);
}

test('a file is chosen, encrypted and saved with the keyboard alone', async (t) => {
  const { path, read, list } = scratch(t, { 'photo.raw': plain });
  const page = await openPage(t, path('.'));
  const { keyboard } = page;
  const chooser = page.waitForFileChooser();
  await keyboard.press('Tab');
  assert.equal(await page.evaluate(() => document.activeElement.id), 'file');
  await keyboard.press('Space');
  await (await chooser).accept([path('photo.raw')]);
  await waitForText(page, '#file-name', /photo\.raw/);

  await page.$eval('#progress', (bar) => {
    window.seen = new Set();
    new MutationObserver(() => window.seen.add(bar.value)).observe(bar, { attributes: true });
  });
  await keyboard.type('sécret');
  await keyboard.press('Tab');
  await keyboard.type('sécre\n');
  assert.match(await textOf(page, '#status'), /do not match/);
  await keyboard.type('t\n');
  await waitForText(page, '#status', /Encrypted|Failed/);
  assert.ok(await page.evaluate(() => [...window.seen].some((value) => value > 0 && value < 1)));

  await keyboard.press('Enter');
  await until(() => list().includes('photo.raw.age'), list);
  assertBytes(await through(ageDecryptStream('sécret'), read('photo.raw.age')), plain);
});

test('a dropped age file is decrypted, and a wrong passphrase gives nothing to save', async (t) => {
  const data = plain.subarray(0, 200_000);
  const file = await through(ageEncryptStream('right', { workFactor: 2, armor: true }), data);
  const { path, read, list } = scratch(t, { 'notes.bin.age': file });
  const page = await openPage(t, path('.'));
  await drop(page, path('notes.bin.age'));
  assert.equal(await textOf(page, '#start'), 'Decrypt');

  await page.keyboard.type('rig\n');
  await waitForText(page, '#status', /passphrase does not match/);
  assert.equal(await (await page.$('#save')).isVisible(), false);
  await page.keyboard.type('ht\n');
  await waitForText(page, '#status', /Decrypted/);
  await page.click('#save');
  await until(() => list().includes('notes.bin'), list);
  assertBytes(read('notes.bin'), data);
});

test('work can be cancelled', async (t) => {
  const { path } = scratch(t, { plain });
  const page = await openPage(t);
  await drop(page, path('plain'));
  await page.type('#passphrase', 'a');
  await page.type('#confirmation', 'a');
  await page.$eval('#form', (form) => {
    form.requestSubmit();
    document.activeElement.click();
  });
  await waitForText(page, '#status', /Cancelled|Encrypted/);
  assert.equal(await textOf(page, '#status'), 'Cancelled.');
  assert.equal(await (await page.$('#save')).isVisible(), false);
});

test('names are text, the benchmark is charted, and all of it fits a phone', async (t) => {
  const name = `<img src=x>${'long_name_'.repeat(6)}.txt`;
  const file = await through(ageEncryptStream('a', { workFactor: 2 }), plain.subarray(0, 1000));
  const { path } = scratch(t, { [`${name}.age`]: file });
  const page = await openPage(t);
  assert.match(await textOf(page, '#engine'), /wasm/);
  await drop(page, path(`${name}.age`));
  await page.keyboard.type('a\n');
  await waitForText(page, '#status', /Decrypted/);
  assert.equal(await textOf(page, '#file-name'), `${name}.age`);
  assert.equal(await textOf(page, '#save-name'), name);
  assert.equal(await page.$('img'), null);

  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await waitForText(page, '#measure-status', /Done|Failed/);
  const chart = await textOf(page, '#chart');
  const speed = '[\\d,]+ MB/s';
  assert.match(chart, RegExp(`GCMfleetcipher${speed}noble${speed}WebCrypto${speed}`));

  for (const width of [1200, 320]) {
    await page.setViewport({ width, height: 720 });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${width}.png`), fullPage: true });
  }
});
