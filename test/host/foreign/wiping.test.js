import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded, withBitFlipped } from '../../support/bytes.js';
import { salted } from '../../support/foreign.js';
import { findResidue } from '../wiping/residue.js';

const { createPull, createPush } = await import('fleetcipher/secretstream');
const { decryptSalted } = await import('fleetcipher/compat/openssl-enc');

const exchange = (length, end) => (seed) => {
  const [key, data] = [32, length].map(seeded(seed).bytes);
  const push = createPush(key);
  const chunk = push.push(data, { tag: 'rekey' });
  const pull = createPull(key, push.header);
  const forged = withBitFlipped(chunk, 9);
  assert.throws(() => pull.pull(forged));
  const opened = pull.pull(chunk).data;
  end(push, pull);
  return { own: [key, data, opened], known: [push.header, chunk, forged] };
};

test('a secretstream that is destroyed leaves nothing behind', async () => {
  const destroy = (...ends) => ends.map((end) => end.destroy());
  for (const length of [50, 5001])
    assert.deepEqual(await findResidue(exchange(length, destroy)), []);
});

test('control: one that is not destroyed is found', async () => {
  assert.match((await findResidue(exchange(50, () => {}))).join(), /temporary buffer/);
});

test('"Salted__" data leaves neither its password nor its plaintext behind', async () => {
  const inputs = [1, 2].map((seed) => {
    const [password, data] = [20, 100].map(seeded(seed).bytes);
    return { password, file: salted(password, data, new Uint8Array(8)) };
  });
  const scenario = (seed) => {
    const { password, file } = inputs[seed - 1];
    return { own: [password, decryptSalted(password, file)], known: [file] };
  };
  assert.deepEqual(await findResidue(scenario), []);
});
