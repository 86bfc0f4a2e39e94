// The hazards and the Worker scenarios on other runtimes. `npm test` runs them on this Node.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { offlineEnv, programs } from '../../runtimes/index.js';
import { runScenario } from '../../support/async/run.js';

const RUNTIMES = {
  'Node 26': [programs.node26],
  Bun: [programs.bun],
  Deno: [programs.deno, 'run', '--allow-all', '--no-lock'],
};

const SCENARIOS = {
  native: ['hazards', 'exit', 'workers', 'terminate', 'freed', 'memory'],
  wasm: ['hazards', 'terminate'],
};

for (const [runtime, command] of Object.entries(RUNTIMES)) {
  for (const [engine, names] of Object.entries(SCENARIOS)) {
    for (const name of names) {
      test(`${runtime}, ${engine}: ${name}`, async () => {
        const env = { ...offlineEnv, FLEETCIPHER_ENGINE: engine };
        assert.equal(await runScenario(command, name, env), `done ${engine}`);
      });
    }
  }
}
