// Serves a module on workerd, bundled as Wrangler would, at an address on this machine.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { programs } from '../runtimes/index.js';

/** Before streams could be constructed, before a listener's `this` was right, and the newest. */
export const COMPATIBILITY_DATES = ['2022-11-01', '2025-01-01', '2026-12-11'];

/** Gives the port on 127.0.0.1. The server stops when the test `t` ends. */
export async function serveOnWorkerd(
  t,
  entry,
  date,
  conditions = ['workerd', 'worker', 'browser'],
) {
  const cwd = mkdtempSync(join(tmpdir(), 'fleetcipher-'));
  t.after(() => rmSync(cwd, { recursive: true, force: true }));
  buildSync({
    entryPoints: [fileURLToPath(entry)],
    outfile: join(cwd, 'main.js'),
    bundle: true,
    format: 'esm',
    conditions,
    loader: { '.wasm': 'copy' },
  });
  const modules = readdirSync(cwd)
    .filter((file) => file.endsWith('.wasm'))
    .map((file) => `, (name = "${file}", wasm = embed "${file}")`);
  writeFileSync(
    join(cwd, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (
        compatibilityDate = "${date}",
        modules = [(name = "main.js", esModule = embed "main.js")${modules.join('')}],
      ))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`,
  );
  const server = spawn(programs.workerd, ['serve', 'config.capnp', '--control-fd=3'], {
    cwd,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  t.after(() => server.kill('SIGKILL'));
  let log = '';
  server.stderr.on('data', (text) => {
    log += text;
  });
  const [listening] = await Promise.race([once(server.stdio[3], 'data'), once(server, 'close')]);
  if (!Buffer.isBuffer(listening)) throw new Error(`workerd did not start: ${log}`);
  return JSON.parse(listening).port;
}
