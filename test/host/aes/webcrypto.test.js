import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import * as aes from 'fleetcipher/aes';
import * as web from 'fleetcipher/webcrypto';
import { load } from '../../oracles/index.js';
import { assertBytes, filled, seeded, withBitFlipped } from '../../support/bytes.js';

const noble = await load('@noble/ciphers/webcrypto.js');
const random = seeded('webcrypto');
const WRONG = { code: 'ERR_INVALID_ARGUMENT' };

for (const name of ['gcm', 'ctr', 'cbc']) {
  const [factory, own] = [{ ...web }[name], { ...aes }[name]];
  const [key, nonce, data] = [32, factory.nonceLength, 100].map(random.bytes);
  const aad = factory.withAAD ? random.bytes(7) : undefined;
  const sealed = own(key, nonce, aad).encrypt(data);

  describe(`webcrypto's ${name}`, () => {
    test("gives the engine's bytes, once, and has noble's properties", async () => {
      const copy = nonce.slice();
      const { encrypt, decrypt } = new factory(key, copy, aad ?? null);
      copy.fill(0);
      assert.deepEqual(await encrypt(data), sealed);
      assert.deepEqual(await decrypt(sealed), data);
      await assert.rejects(encrypt(data), { code: 'ERR_CIPHER_ENCRYPT_TWICE' });
      assert.deepEqual({ ...factory }, { ...noble[name] });
    });

    test('rejects a second encryption, where noble throws', async () => {
      const [ours, theirs] = [factory(key, nonce), noble[name](key, nonce)];
      await Promise.all([ours.encrypt(data), theirs.encrypt(data)]);
      assert.throws(() => theirs.encrypt(data), /twice/);
      await assert.rejects(ours.encrypt(data), /twice/);
    });

    test('works with managedNonce', async () => {
      const managed = web.managedNonce(factory);
      assertBytes(await managed(key).decrypt(await managed(key).encrypt(data)), data);
    });

    test('bad arguments', async () => {
      assert.throws(() => factory('key', nonce), WRONG);
      assert.throws(() => factory(filled(17, 1), nonce), WRONG);
      assert.throws(() => factory(key, filled(7, 1)), WRONG);
      assert.throws(() => factory(key, nonce, aad ? 'text' : data), WRONG);
      await assert.rejects(factory(key, nonce).encrypt('text'), WRONG);
    });
  });
}

test("the host's refusals get our codes and keep their name", async () => {
  const [key, nonce, iv] = [16, 12, 16].map(random.bytes);
  const forged = withBitFlipped(aes.gcm(key, nonce).encrypt(iv), 0);
  await assert.rejects(web.gcm(key, nonce).decrypt(forged), {
    name: 'OperationError',
    code: 'ERR_AUTHENTICATION',
    message: /invalid tag/,
  });
  const unpadded = aes.cbc(key, iv, { disablePadding: true }).encrypt(filled(16, 0));
  await assert.rejects(web.cbc(key, iv).decrypt(unpadded), { code: 'ERR_PADDING' });
});

test('all 128 bits of the counter count', async () => {
  const [key, counter, data] = [filled(16, 1), filled(16, 0xff), filled(40, 0)];
  assertBytes(await web.ctr(key, counter).encrypt(data), aes.ctr(key, counter).encrypt(data));
});

test("a replacement for utils.encrypt is given what noble's would be", async (t) => {
  const [key, nonce, data] = [24, 16, 5].map(random.bytes);
  for (const { utils } of [web, noble]) t.mock.method(utils, 'encrypt', async (...given) => given);
  for (const name of ['gcm', 'ctr', 'cbc']) {
    const call = (library) => library[name](key, nonce).encrypt(data);
    assert.deepEqual(await call(web), await call(noble));
  }
});

test('cbc pads whatever its options say, and warns once', async (t) => {
  const { mock } = t.mock.method(console, 'warn', () => {});
  const [key, iv, data] = [32, 16, 32].map((length) => random.bytes(length));
  const cipher = () => web.cbc(key, iv, { disablePadding: true });
  assertBytes(await cipher().decrypt(await cipher().encrypt(data)), data);
  assertBytes(await cipher().encrypt(data), aes.cbc(key, iv).encrypt(data));
  assert.equal(mock.callCount(), 1);
  assert.match(mock.calls[0].arguments[0], /"disablePadding". Use cbc of fleetcipher\/aes/);
});
