// Bundles the page in this folder, and serves it to this machine alone.
//
//   npm run demo [-- PORT]

import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { installIn } from '../../scripts/support/run.js';

/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

const port = Number(process.argv[2] ?? 8080);
if (!Number.isInteger(port) || port < 0 || port > 65535) {
  console.error('Usage: npm run demo [-- PORT]');
  process.exit(2);
}

/** @param {string} name @param {Record<string, string>} [define] */
function bundled(name, define) {
  const options = { entryPoints: [beside(name)], bundle: true, define };
  return buildSync({ ...options, write: false }).outputFiles[0].text;
}

installIn('examples/browser/noble');
const script = bundled('main.js', { WORKER_SCRIPT: JSON.stringify(bundled('worker.js')) });

const FILES = new Map([
  ['/', { type: 'text/html', body: readFileSync(beside('index.html'), 'utf8') }],
  ['/style.css', { type: 'text/css', body: readFileSync(beside('style.css'), 'utf8') }],
  ['/main.js', { type: 'text/javascript', body: script }],
]);

// The page may compile WebAssembly and start Workers, and may make no request and submit no form.
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src data:; " +
  "worker-src blob:; form-action 'none'";

const server = createServer((request, response) => {
  const file = FILES.get(request.url?.split('?')[0] ?? '');
  response.writeHead(file ? 200 : 404, {
    'Content-Type': `${file?.type ?? 'text/plain'}; charset=utf-8`,
    'Content-Security-Policy': POLICY,
  });
  response.end(file?.body ?? 'Not found\n');
});

server.on('error', (error) => {
  console.error(`${error.message}\nChoose another port with: npm run demo -- PORT`);
  process.exit(1);
});
server.listen(port, '127.0.0.1', () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`Open http://127.0.0.1:${address.port}/ (Ctrl-C stops the server)`);
});
