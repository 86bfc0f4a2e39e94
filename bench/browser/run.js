// The benchmark in a headless browser: `node bench/browser/run.js --help`.

import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { installIn } from '../../scripts/support/run.js';
import { describe, missesFloor } from '../report.js';

const USAGE = `Usage: npm run bench:browser -- [options]

  --browser NAME  chromium (the default) or firefox, which must be on PATH
  --match REGEXP  only the rows whose names match
  --floors        only the peers against which a row has a floor
  --json FILE     also write the results there`;

const { values: options } = parseArgs({
  options: {
    browser: { type: 'string', default: 'chromium' },
    match: { type: 'string', default: '' },
    floors: { type: 'boolean' },
    json: { type: 'string' },
    help: { type: 'boolean' },
  },
});
if (options.help || !['chromium', 'firefox'].includes(options.browser)) {
  console.log(USAGE);
  process.exit(options.help ? 0 : 2);
}

installIn('bench/peers');
installIn('test/runtimes');
/** @param {string} path */
const beside = (path) => new URL(path, import.meta.url);
const { launchBrowser } = await import(beside('../../test/runtimes/index.js').href);

const [{ text: script }] = buildSync({
  stdin: {
    contents: `import * as hashWasm from 'hash-wasm';
      import { runRows } from '../browser/page.js';
      globalThis.runRows = (task) => runRows(task, hashWasm);`,
    resolveDir: fileURLToPath(beside('../peers')),
  },
  bundle: true,
  write: false,
}).outputFiles;

const server = createServer((request, response) => {
  // These are for the clock alone, which is otherwise coarsened to as much as a millisecond.
  response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
  response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
  const isScript = request.url === '/page.js';
  response.setHeader('Content-Type', `text/${isScript ? 'javascript' : 'html'}; charset=utf-8`);
  response.end(isScript ? script : '<!doctype html><script src=page.js></script>');
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());

/** @type {import('../report.js').Result[]} */
const results = [];
const browser = await launchBrowser(options.browser);
try {
  const machine = {
    cpu: `${cpus()[0].model}, ${availableParallelism()} cores`,
    runtime: `${await browser.version()}`.replace('/', ' '),
  };
  console.log(`${machine.cpu}; ${machine.runtime}`);
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${port}/`);
  const task = { match: options.match, floorsOnly: options.floors };
  await page.evaluate(`void (globalThis.rows = runRows(${JSON.stringify(task)}))`);
  for (;;) {
    const result = await page.evaluate('rows.next().then(({ value }) => value)');
    if (!result) break;
    // The floors are set for Chromium.
    if (options.browser !== 'chromium') result.floor = result.goal = undefined;
    results.push(result);
    console.log(`  ${describe(result)}`);
  }
  const floors = results.filter(({ floor }) => floor !== undefined);
  const met = floors.length - floors.filter(missesFloor).length;
  if (floors.length > 0) console.log(`\n${met} of ${floors.length} floors met`);
  if (options.json) writeFileSync(options.json, `${JSON.stringify({ ...machine, results })}\n`);
} finally {
  await browser.close();
  server.close();
}
