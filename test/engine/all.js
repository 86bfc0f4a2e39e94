// Loads every test in this folder into one process, whose environment forces an engine.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { engine } from 'fleetcipher';

test('the engine and the instruction set are the ones asked for', () => {
  const { name, isa } = engine();
  assert.deepEqual([name, isa], [process.env.FLEETCIPHER_ENGINE, process.env.EXPECTED_ISA]);
});

const files = readdirSync(new URL('.', import.meta.url), { recursive: true });
for (const file of files.filter((name) => name.endsWith('.test.js')).sort()) {
  await import(`./${file.replaceAll('\\', '/')}`);
}
