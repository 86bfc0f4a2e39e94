import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

const folder = new URL('../../../shared/vectors/', import.meta.url);

/**
 * Defines a test that calls `check` on each published case in `NAME.json`, with its fields as they
 * are in the file. The files are not part of the project, so outside CI it is skipped without them.
 */
export function testVectors(name, check) {
  const skip = !existsSync(folder) && !process.env.CI && 'no ../shared/vectors';
  test(`published vectors: ${name}`, { skip }, async () => {
    const { cases } = JSON.parse(readFileSync(new URL(`${name}.json`, folder), 'utf8'));
    assert.ok(cases.length > 0);
    for (const vector of cases) {
      try {
        const pending = check(vector);
        if (pending instanceof Promise) await pending;
      } catch (cause) {
        throw new Error(`${vector.id}: ${cause.message}`, { cause });
      }
    }
  });
}
