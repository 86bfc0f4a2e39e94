import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { load } from '../../oracles/index.js';
import { aegis, describeMessage, digest, messages } from '../../support/aegis.js';
import { assertBytes, atOffset, seeded } from '../../support/bytes.js';

const { default: sodium } = await load('libsodium-wrappers-sumo');
await sodium.ready;

const fixture = new URL('../../fixtures/aegis/libaegis.json', import.meta.url);
const libaegis = JSON.parse(readFileSync(fixture, 'utf8'));

for (const [name, cipher] of Object.entries(aegis)) {
  test(`${name} and its MAC give the recorded results of libaegis, and open them`, () => {
    const results = [...messages(name)].flatMap((message) => {
      const { key, nonce, aad, data, tagLength } = message;
      const { encrypt, decrypt } = cipher(key, nonce, aad, { tagLength });
      const sealed = encrypt(data);
      assertBytes(decrypt(sealed), data, describeMessage(message));
      return [sealed, cipher.mac(data, key, nonce, { tagLength })];
    });
    assert.equal(digest(results), libaegis[name]);
  });
}

for (const name of ['aegis128l', 'aegis256']) {
  test(`${name} agrees with libsodium`, () => {
    const random = seeded(name);
    const longest = { ...messages(name).next().value, data: random.bytes(2 ** 20 + 5) };
    for (const message of [...messages(name), longest]) {
      const { key, nonce, aad, data } = message;
      const sealed = sodium[`crypto_aead_${name}_encrypt`](data, aad, null, nonce, key);
      const cipher = aegis[name](key, nonce, atOffset(aad, random.below(4)), { tagLength: 32 });
      const what = describeMessage({ ...message, tagLength: 32 });
      assertBytes(cipher.encrypt(atOffset(data, random.below(4))), sealed, what);
      assertBytes(cipher.decrypt(sealed, sealed), data, what);
    }
  });
}
