// Runs a script that uses the password KDFs in a process of its own.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';

const PRELUDE = `
  import { engine } from 'fleetcipher';
  import { sha512 } from 'fleetcipher/hash';
  import * as kdf from 'fleetcipher/kdf';
  const report = (value) => console.log(JSON.stringify(value));`;

/** What `script` reports on `engine`, or with none forced, through `launcher` if there is one. */
export function run(engine, script, { launcher = [], flags = [] } = {}) {
  const node = [process.execPath, ...flags, '--input-type=module', '-e', PRELUDE + script];
  const [command, ...args] = [...launcher, ...node];
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: new URL('.', import.meta.url),
    env: { ...process.env, FLEETCIPHER_ENGINE: engine },
    encoding: 'utf8',
    timeout: 120_000,
    killSignal: 'SIGKILL',
  });
  assert.equal(status, 0, error?.message ?? stderr);
  return JSON.parse(stdout);
}

/** Outside CI, an engine that was not built is passed over. */
export function skipWithout(engine) {
  const loads = () => run(engine, 'try { report(!!engine()) } catch { report(false) }');
  return !process.env.CI && !loads() && `no ${engine} engine`;
}
