import assert from 'node:assert/strict';
import { hkdfSync } from 'node:crypto';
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

/** A ring's subkey, as docs/reference/keyring.md defines it. */
export function subkey(key, use, label = '') {
  const info = Buffer.concat([Buffer.from(`fleetcipher/keyring/v1/${use}\0`), Buffer.from(label)]);
  return new Uint8Array(hkdfSync('sha256', key, '', info, 32));
}

const counted = (length) => Array.from({ length }, (_, i) => (7 * i) % 10).join('');

/** Empty, not ASCII, and around bcrypt's 72 bytes and the 255 at which a length can wrap. */
export const PASSWORDS = [
  '',
  'a',
  ' pässword 🔑\n',
  `${counted(70)}🔑`,
  ...[55, 56, 71, 72, 73, 254, 255, 256, 300, 1000].map(counted),
];
