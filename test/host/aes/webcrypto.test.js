import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import * as aes from 'fleetcipher/aes';
import * as web from 'fleetcipher/webcrypto';
import { load } from '../../oracles/index.js';
import { assertBytes, filled, seeded, withBitFlipped } from '../../support/bytes.js';
import { onSafari } from '../../support/web/safari.js';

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

    test('has all its inputs once it returns its promise', async () => {
      for (const [method, input, expected] of [
        ['encrypt', data, sealed],
        ['decrypt', sealed, data],
      ]) {
        const [text, ...args] = [input, key, nonce, aad].map((bytes) => bytes?.slice());
        const result = factory(...args)[method](text);
        for (const bytes of [text, ...args]) bytes?.fill(7);
        assertBytes(await result, expected);
      }
    });

    test('takes a CryptoKey that cannot be exported, for its mode and its usages', async () => {
      const imported = (mode, usages) => crypto.subtle.importKey('raw', key, mode, false, usages);
      const mode = `AES-${name.toUpperCase()}`;
      const both = await imported(mode, ['encrypt', 'decrypt']);
      assertBytes(await factory(both, nonce, aad).encrypt(data), sealed);
      const managed = web.managedNonce(factory);
      assertBytes(await managed(both).decrypt(await managed(key).encrypt(data)), data);
      const reader = factory(await imported(mode, ['decrypt']), nonce, aad);
      assertBytes(await reader.decrypt(sealed), data);
      await assert.rejects(reader.encrypt(data), { ...WRONG, message: /may encrypt/ });
      const wrapping = await imported('AES-KW', ['wrapKey']);
      assert.throws(() => factory(wrapping, nonce), { ...WRONG, message: /AES-KW/ });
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

test("CTR gives the same bytes where Safari's counter would wrap", async () => {
  const key = random.bytes(16);
  for (const high of [0x12, 0xff]) {
    for (const [last, length] of [0xff, 0xfe].flatMap((it) =>
      [16, 17, 32, 99].map((n) => [it, n]),
    )) {
      const [counter, data] = [filled(16, 0xff).fill(high, 0, 8), random.bytes(length)];
      counter[15] = last;
      const expected = aes.ctr(key, counter).encrypt(data);
      await onSafari(async () => {
        assertBytes(await web.ctr(key, counter).encrypt(data), expected);
        assertBytes(await web.ctr(key, counter).decrypt(expected), data);
      });
    }
  }
});

test("control: the model's own CTR is wrong there", async () => {
  const [key, counter, data] = [filled(16, 1), filled(16, 0xff), filled(32, 0)];
  const params = { name: 'AES-CTR', counter, length: 128 };
  const result = await onSafari(() => web.utils.encrypt(key, params, params, data));
  assert.notDeepEqual(result, aes.ctr(key, counter).encrypt(data));
});

test('CBC refuses the empty, partial and zero-padded blocks that WebKit takes', async () => {
  const [key, iv] = [16, 16].map(random.bytes);
  const endsInZero = aes.cbc(key, iv, { disablePadding: true }).encrypt(filled(16, 0));
  await onSafari(async () => {
    for (const data of [filled(0, 0), filled(15, 1), filled(17, 1), endsInZero]) {
      const refusal = { name: 'OperationError', code: 'ERR_PADDING' };
      await assert.rejects(web.cbc(key, iv).decrypt(data), refusal);
    }
    assertBytes(await web.cbc(key, iv).decrypt(aes.cbc(key, iv).encrypt(iv)), iv);
  });
});
