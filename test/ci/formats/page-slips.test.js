// People's slips on the page in examples/browser, in Chromium and Firefox.

import assert from 'node:assert/strict';
import { truncateSync, utimesSync } from 'node:fs';
import { test } from 'node:test';
import { ageEncrypt } from 'fleetcipher/age';
import { launchBrowser } from '../../runtimes/index.js';
import { scratch } from '../../support/command.js';
import { openPage, screenshot, servePage, textOf, waitForText } from './page.js';

const { url } = await servePage();
const age = await ageEncrypt('a', 'x', { workFactor: 1 });
const files = { plain: 'x', 'x.age': age };

const canSave = (page) => page.$eval('#save', (link) => !link.hidden || link.href !== '');

async function choose(page, path) {
  await (await page.$('#file')).uploadFile(path);
  await waitForText(page, '#file-name', RegExp(`^${path.split('/').at(-1)}$`));
}

async function chooseAge(page, path) {
  await choose(page, path);
  await waitForText(page, '#action-note', /is an age file/);
}

async function fillIn(page, passphrase) {
  for (const field of ['#passphrase', '#confirmation']) await page.type(field, passphrase);
}

async function ending(page) {
  await waitForText(page, '#status', /[^…]$/);
  return textOf(page, '#status');
}

async function submit(page) {
  await page.click('#start');
  return ending(page);
}

const dropTwo = (page) =>
  page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    for (const name of ['a', 'b']) dataTransfer.items.add(new File([name], name));
    document.dispatchEvent(Object.assign(new Event('drop'), { dataTransfer }));
  });

const isInSight = (page, selector) =>
  page.$eval(selector, (node) => {
    const { top, bottom, height } = node.getBoundingClientRect();
    return height > 0 && top >= 0 && bottom <= innerHeight;
  });

for (const name of ['chromium', 'firefox']) {
  test(name, async (suite) => {
    const browser = await launchBrowser(name);
    // One tab, loaded afresh for each case, since a new one takes a second to open.
    const page = await openPage(suite, browser, url).finally(() =>
      suite.after(() => browser.close()),
    );
    const check = (title, body) =>
      suite.test(title, async (t) => {
        await page.goto(url);
        await body(t);
      });

    await check('a result is gone once any of its inputs changes', async (t) => {
      const { path } = scratch(t, files);
      const retype = async () => {
        await page.type('#passphrase', 'b');
        assert.equal(await canSave(page), false);
        await page.keyboard.press('Backspace');
      };
      await chooseAge(page, path('x.age'));
      await page.type('#passphrase', 'a');
      for (const change of [
        retype,
        () => page.click('#encrypt').then(() => page.click('#decrypt')),
        () => chooseAge(page, path('x.age')).then(() => waitForText(page, '#status', /^$/)),
        () => dropTwo(page),
      ]) {
        assert.equal(await submit(page), 'Decrypted: 1 byte.');
        assert.equal(await canSave(page), true);
        await change();
        assert.equal(await canSave(page), false, `${change}`);
      }
      assert.equal(await textOf(page, '#status'), 'Choose one file at a time.');
      assert.equal(await submit(page), 'Choose a file first.');
    });

    await check('a double click encrypts, and the confirmation is one of the inputs', async (t) => {
      const { path } = scratch(t, files);
      await choose(page, path('plain'));
      assert.equal(await textOf(page, '#file-detail'), '1 byte');
      assert.equal(await submit(page), 'Enter a passphrase.');
      await fillIn(page, 'a');
      await page.click('#start', { count: 2 });
      assert.match(await ending(page), /^Encrypted/);
      await page.focus('#confirmation');
      await page.keyboard.press('End');
      await page.keyboard.press('Backspace');
      assert.equal(await canSave(page), false);
      assert.match(await submit(page), /do not match/);
      assert.equal(await canSave(page), false);
    });

    await check('Cancel ends the Worker that runs scrypt', async (t) => {
      const { path } = scratch(t, files);
      await choose(page, path('plain'));
      await fillIn(page, 'a');
      const workers = await page.evaluate(async () => {
        const live = new Set();
        window.Worker = class extends Worker {
          postMessage(message) {
            live.add(this);
            super.postMessage(message);
          }
          terminate() {
            live.delete(this);
            super.terminate();
          }
        };
        document.querySelector('#form').requestSubmit();
        const started = live.size;
        document.querySelector('#cancel').click();
        await new Promise((resolve) => setTimeout(resolve));
        return [started, live.size];
      });
      assert.deepEqual(workers, [1, 0]);
      assert.equal(await textOf(page, '#status'), 'Cancelled.');
      assert.equal(await canSave(page), false);
    });

    await check('a file that is not an age file leaves Decrypt chosen, and says so', async (t) => {
      const { path } = scratch(t, files);
      await page.click('#decrypt');
      await choose(page, path('plain'));
      await waitForText(page, '#action-note', /does not look like an age file/);
      assert.equal(await textOf(page, '#start'), 'Decrypt');
    });

    await check('armor out of a mail, saved as UTF-16, is recognized and opens', async (t) => {
      const armor = await ageEncrypt('a', 'xy', { workFactor: 1, armor: true });
      const mail = `\ufeffHello,\n\n${armor.replace(/^/gm, '> ')}\nRegards`;
      const { path } = scratch(t, { 'mail.txt': Buffer.from(mail, 'utf16le') });
      await chooseAge(page, path('mail.txt'));
      await page.type('#passphrase', 'a');
      assert.equal(await submit(page), 'Decrypted: 2 bytes.');
    });

    await check('a text that only mentions age is no age file', async (t) => {
      const { path } = scratch(t, {
        armor: 'Armor starts with\n-----BEGIN AGE ENCRYPTED FILE-----\nand goes on in base64.\n',
        site: 'age-encryption.org/v1 has the specification.\n',
      });
      await page.click('#decrypt');
      for (const file of ['armor', 'site']) {
        await choose(page, path(file));
        await waitForText(page, '#action-note', /./);
        assert.match(await textOf(page, '#action-note'), /does not look like an age file/);
      }
    });

    await check('after leaving and coming back, the choice and the button agree', async () => {
      await page.click('#decrypt');
      // The listener makes the browser load the page again, and not keep it whole.
      await page.evaluate(() => {
        addEventListener('unload', () => {});
        window.isKept = true;
      });
      await page.goto('about:blank');
      await page.goBack();
      await waitForText(page, '#engine', /Engine/);
      assert.equal(await page.evaluate('window.isKept'), undefined);
      const chosen = await page.$eval(':checked', (radio) => radio.id);
      assert.equal((await textOf(page, '#start')).toLowerCase(), chosen);
    });

    await check('Space twice on the button encrypts, and later it cancels', async (t) => {
      await choose(page, scratch(t, files).path('plain'));
      await fillIn(page, 'a');
      await page.evaluate(() => {
        Worker.prototype.postMessage = () => {};
        // However slow this machine is, no time passes until the test says so.
        Object.defineProperty(Event.prototype, 'timeStamp', { get: () => window.time ?? 0 });
      });
      await page.focus('#start');
      await page.keyboard.press(' ');
      await page.keyboard.press(' ');
      assert.equal(await textOf(page, '#status'), 'Deriving the key…');
      await page.evaluate('window.time = performance.now() + 500');
      await page.keyboard.press(' ');
      assert.equal(await ending(page), 'Cancelled.');
    });

    await check('a passphrase that could not be typed again is refused', async (t) => {
      await choose(page, scratch(t, files).path('plain'));
      await fillIn(page, 'a\u00a0b');
      assert.match(await submit(page), /no-break space/);
    });

    await check('a file past the limit is refused at once', async (t) => {
      const { path } = scratch(t, { long: '', 'longest.age': age });
      truncateSync(path('long'), 2.6e9);
      await choose(page, path('long'));
      assert.match(await ending(page), /limit of 2 GB/);
      await fillIn(page, 'a');
      assert.match(await submit(page), /limit of 2 GB/);

      // What the longest file that the page takes is encrypted to.
      truncateSync(path('longest.age'), 2_000_488_454);
      await chooseAge(page, path('longest.age'));
      assert.equal(await textOf(page, '#status'), '');
    });

    await check('a file that changed after it was chosen is named as the cause', async (t) => {
      const { path, write } = scratch(t, files);
      for (const content of [age.subarray(0, 100), Buffer.concat([age, age])]) {
        write('x.age', age);
        await page.goto(url);
        await chooseAge(page, path('x.age'));
        write('x.age', content);
        utimesSync(path('x.age'), 1, 1);
        await page.type('#passphrase', 'a');
        assert.match(await submit(page), /has changed or moved since it was chosen/);
      }
    });

    await check('on a phone, errors and results are in sight', async (t) => {
      const { path } = scratch(t, files);
      await page.setViewport({ width: 375, height: 667 });
      await page.type('#passphrase', 'a');
      for (const message of [/Choose a file/, /do not match/]) {
        await page.focus('#passphrase');
        await page.keyboard.press('Enter');
        assert.match(await ending(page), message);
        assert.ok(await isInSight(page, '#status'));
        assert.ok(await isInSight(page, ':focus'));
        await screenshot(page, `${name}-phone-error`);
        await choose(page, path('plain'));
      }
      await page.goto(url);
      await chooseAge(page, path('x.age'));
      await page.keyboard.type('a\n');
      await ending(page);
      assert.ok((await isInSight(page, '#status')) && (await isInSight(page, '#save')));
      await screenshot(page, `${name}-phone-done`);
    });
  });
}
