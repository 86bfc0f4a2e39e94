import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

export const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/application/${name}.json`, import.meta.url)));

/** The error that `call` throws. */
export function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  assert.fail('nothing was thrown');
}

/** Costs that take no time on any engine. */
export const CHEAP = { m: 16, t: 1, p: 1 };
