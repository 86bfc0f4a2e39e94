// The page in examples/browser, in Chromium. SCREENSHOTS=FOLDER also saves pictures of it.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ageDecryptStream, ageEncryptStream } from 'fleetcipher/age';
import { launchBrowser } from '../../runtimes/index.js';
import { assertBytes, seeded } from '../../support/bytes.js';
import { scratch, until } from '../../support/command.js';
import { through } from '../../support/streams.js';
import { openPage, screenshot, servePage, textOf, waitForText } from './page.js';

const plain = seeded('page').bytes(20_000_000);
const { url } = await servePage();
const browser = await launchBrowser('chromium');
after(() => browser.close());

async function drop(page, path) {
  const session = await page.createCDPSession();
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 20, y: 20, data });
  }
  await waitForText(page, '#file-detail', /byte|MB/);
  if (path.endsWith('.age')) await waitForText(page, '#start', /Decrypt/);
}

async function encrypt(page) {
  await page.type('#passphrase', 'a');
  await page.type('#confirmation', 'a\n');
  await waitForText(page, '#status', /Encrypted|Failed/);
  return textOf(page, '#status');
}

test('a file is chosen, encrypted and saved with the keyboard alone', async (t) => {
  const { path, read, list } = scratch(t, { 'photo.raw': plain });
  const page = await openPage(t, browser, url, path('.'));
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
  // The second Enter lands on Cancel.
  await keyboard.type('t');
  await Promise.all([keyboard.press('Enter'), keyboard.press('Enter')]);
  await waitForText(page, '#status', /Encrypted|Failed|Cancelled/);
  assert.ok(await page.evaluate(() => [...window.seen].some((value) => value > 0 && value < 1)));

  await keyboard.press('Enter');
  await until(() => list().includes('photo.raw.age'), list);
  assertBytes(await through(ageDecryptStream('sécret'), read('photo.raw.age')), plain);
});

test('a dropped age file is decrypted, and a wrong passphrase gives nothing to save', async (t) => {
  const data = plain.subarray(0, 200_000);
  const file = await through(ageEncryptStream('right', { workFactor: 2, armor: true }), data);
  const { path, read, list } = scratch(t, { 'notes.bin.age': file });
  const page = await openPage(t, browser, url, path('.'));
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

test('once loaded, the page needs no server', async (t) => {
  const { path } = scratch(t, { plain: 'x' });
  const { url, stop } = await servePage();
  const page = await openPage(t, browser, url);
  await stop();
  await drop(page, path('plain'));
  assert.match(await encrypt(page), /^Encrypted/);
});

// A private window has 2 GB for all Blobs, and no disk to move them to.
test('the browser lets go of a result as soon as it is discarded', async (t) => {
  const { path } = scratch(t, { plain });
  const page = await openPage(t, browser, url);
  await drop(page, path('plain'));
  assert.match(await encrypt(page), /^Encrypted/);

  const internals = await page.browserContext().newPage();
  async function holdsResult() {
    await internals.goto('chrome://blob-internals');
    return (await textOf(internals, 'body')).includes('application/octet-stream');
  }
  assert.equal(await holdsResult(), true);
  await page.$eval('#decrypt', (radio) => radio.click());
  for (let tries = 0; await holdsResult(); tries++) {
    assert.ok(tries < 30, 'the result is still held');
    await sleep(100);
  }
});

test('work can be cancelled', async (t) => {
  const { path } = scratch(t, { plain });
  const page = await openPage(t, browser, url);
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
  const page = await openPage(t, browser, url);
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
    await screenshot(page, width, { fullPage: true });
  }
});
