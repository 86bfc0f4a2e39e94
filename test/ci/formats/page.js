// Serves the page in examples/browser, and drives it.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const serve = fileURLToPath(new URL('../../../examples/browser/serve.js', import.meta.url));

/** Gives the page's address. The server ends with this process, or at `stop`. */
export async function servePage() {
  const server = spawn(process.execPath, [serve, '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const url = line.match(/^Open (\S+)/)?.[1];
    if (!url) continue;
    server.unref();
    server.stdout.unref();
    function stop() {
      server.ref();
      server.kill();
      return once(server, 'exit');
    }
    return { url, stop };
  }
}

/** A new tab, whose downloads go to `folder`. The test fails if the page logs any error. */
export async function openPage(t, browser, url, folder) {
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

export const textOf = (page, selector) => page.$eval(selector, (node) => node.textContent);

export const waitForText = (page, selector, pattern) =>
  page.waitForFunction(
    (query, source) => new RegExp(source).test(document.querySelector(query).textContent),
    { polling: 50 },
    selector,
    pattern.source,
  );

/** Saves a picture in the folder that SCREENSHOTS names, if any. */
export async function screenshot(page, name, options) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), ...options });
}
