// Loads the test files that its arguments name into one process, whose environment forces an engine.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { engine } from 'fleetcipher';

test('the engine and the instruction set are the ones asked for', () => {
  const { name, isa } = engine();
  assert.deepEqual([name, isa], [process.env.FLEETCIPHER_ENGINE, process.env.EXPECTED_ISA]);
});

for (const file of process.argv.slice(2)) await import(pathToFileURL(file));
