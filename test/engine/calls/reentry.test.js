// A caller's code can run in the middle of a call, as a getter. It must find nothing half done.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { aegis256 } from 'fleetcipher/aegis';
import { cmac, ctrStream, gcm } from 'fleetcipher/aes';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { hmac, sha256 } from 'fleetcipher/hash';
import { assertBytes, filled, seeded } from '../../support/bytes.js';

const random = seeded('reentry');
const key = random.bytes(32);
const AEADS = { chacha20poly1305, gcm, aegis256 };
const MEMBERS = ['length', 'byteOffset', 'buffer', 'set', 'subarray', 'fill'];

/** A copy of `bytes` that calls `effect` whenever one of its members is read. */
function watched(bytes, effect) {
  const copy = bytes.slice();
  for (const name of MEMBERS) {
    Object.defineProperty(copy, name, {
      get() {
        effect();
        return Reflect.get(Uint8Array.prototype, name, copy);
      },
    });
  }
  return copy;
}

/** Calls `destroy` at each read in turn. The call must then be refused, or give `expected`. */
async function assertSurvivesDestroy(begin, expected) {
  for (let fatal = 0, reads = 1; fatal < reads; fatal++) {
    reads = 0;
    const { call, destroy } = begin(() => reads++ === fatal && destroy());
    const result = await (async () => new Uint8Array(await call()))().catch((error) => error);
    if (result instanceof Error) assert.equal(result.code, 'ERR_DESTROYED');
    else assertBytes(result, expected, `destroyed at read ${fatal}`);
  }
}

for (const [name, factory] of Object.entries(AEADS)) {
  const nonce = random.bytes(factory.nonceLength);
  const otherCall = () => factory(filled(32, 9), nonce, filled(70, 8)).encrypt(filled(90, 7));

  test(`reentry: ${name} is right when any argument's getter makes another call`, async () => {
    for (const length of [50, 70_000]) {
      const given = { key, nonce, aad: random.bytes(20), data: random.bytes(length) };
      const expected = factory(key, nonce, given.aad).encrypt(given.data);
      for (const role of ['key', 'nonce', 'aad', 'data', 'output']) {
        for (const method of ['encrypt', 'encryptAsync']) {
          const it = { ...given, output: new Uint8Array(expected.length) };
          it[role] = watched(it[role], otherCall);
          const sealed = await factory(it.key, it.nonce, it.aad)[method](it.data, it.output);
          assertBytes(new Uint8Array(sealed), expected, `${method} with a watched ${role}`);
        }
      }
    }
  });

  test(`reentry: ${name}.withKey never encrypts under a key that a getter destroyed`, async () => {
    const data = random.bytes(50);
    for (const method of ['encrypt', 'encryptAsync']) {
      await assertSurvivesDestroy((onRead) => {
        const keyed = factory.withKey(key);
        const options = {
          get output() {
            onRead();
            return watched(new Uint8Array(66), onRead);
          },
        };
        const call = () => keyed[method](watched(nonce, onRead), watched(data, onRead), options);
        return { call, destroy: keyed.destroy };
      }, factory(key, nonce).encrypt(data));
    }
  });
}

test("reentry: an HMAC is right when any argument's getter makes another call", () => {
  const otherCall = () => hmac(sha256, filled(64, 9), filled(90, 7));
  for (const length of [50, 70_000]) {
    const given = { key, data: random.bytes(length) };
    const expected = hmac(sha256, key, given.data);
    for (const role of ['key', 'data', 'output']) {
      const it = { ...given, output: new Uint8Array(32) };
      it[role] = watched(it[role], otherCall);
      const tag = hmac(sha256, it.key, it.data, it.output);
      assertBytes(new Uint8Array(tag), expected, `with a watched ${role}`);
    }
  }
});

test('reentry: a keystream never uses a key that a getter destroyed', async () => {
  const data = random.bytes(300);
  const begin = () => ctrStream(key, filled(16, 1));
  await assertSurvivesDestroy((onRead) => {
    const stream = begin();
    return { call: () => stream.xor(watched(data, onRead)), destroy: stream.destroy };
  }, begin().xor(data));
});

test('reentry: a MAC never gives the tag of a state that a getter destroyed', async () => {
  for (const begin of [() => cmac.create(key), () => hmac.create(sha256, key)]) {
    await assertSurvivesDestroy((onRead) => {
      const mac = begin().update(key);
      const output = watched(new Uint8Array(mac.outputLen), onRead);
      const call = () => {
        mac.digestInto(output);
        return output;
      };
      return { call, destroy: () => mac.destroy() };
    }, begin().update(key).digest());
  }
});

test('a cipher that is spread into another object keeps every method', async () => {
  const data = random.bytes(10);
  const spread = () => ({ ...gcm(key, filled(12, 1)) });
  const sealed = await spread().encryptAsync(data);
  assertBytes(await spread().decryptAsync(sealed), data);
  const { ciphertext, tag } = spread().encryptDetached(data);
  assertBytes(spread().decryptDetached(ciphertext, tag), data);
});
