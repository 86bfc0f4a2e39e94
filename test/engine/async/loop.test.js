import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engine } from 'fleetcipher';
import { cbc } from 'fleetcipher/aes';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { passesDuring } from '../../support/async/passes.js';

const key = new Uint8Array(32);

/** On a busy machine, the pool can finish a message while the call is still taking its snapshot. */
async function everYields(call) {
  for (let tries = 0; tries < 20; tries++) if ((await passesDuring(call)) > 0) return true;
  return false;
}

test('async: the event loop runs during a long call, and short input is done inline', async () => {
  const cipher = () => chacha20poly1305(key, new Uint8Array(12));
  // Long enough that no engine finishes within a turn, whatever the machine.
  const long = new Uint8Array(engine().name === 'js' ? 2 ** 21 : 2 ** 24);
  const sealed = cipher().encrypt(long);
  assert.ok(await everYields(() => cipher().encryptAsync(long)));
  assert.ok(await everYields(() => cipher().decryptAsync(sealed)));
  assert.equal(await passesDuring(() => cipher().encryptAsync(new Uint8Array(2048))), 0);
});

test('async: calls of a mode that are made together do not all run in one pass', async () => {
  const data = new Uint8Array(engine().name === 'js' ? 4096 : 70_000);
  const call = () => cbc(key, new Uint8Array(16)).encryptAsync(data);
  assert.ok((await passesDuring(() => Promise.all(Array.from({ length: 100 }, call)))) > 0);
});
