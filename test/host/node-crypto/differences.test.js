// Where the adapter differs from Node 20 on purpose, and what the random sequences cannot show.

import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import adapter, * as named from 'fleetcipher/compat/node-crypto';
import { detachedBytes, filled, hex, seeded } from '../../support/bytes.js';
import { sharedCiphers } from '../../support/node-crypto/cipher-calls.js';

const { createCipheriv, createDecipher, createDecipheriv, createHash, createHmac } = adapter;
const random = seeded('node-crypto differences');
const [key, iv] = [32, 12].map(random.bytes);
const CCM = ['aes-256-ccm', key, iv, { authTagLength: 8 }];
const TOO_LATE = { code: 'ERR_CRYPTO_INVALID_STATE' };

test('the default export and require have the named exports', () => {
  const { default: _, ...functions } = named;
  assert.deepEqual(adapter, functions);
  const required = createRequire(import.meta.url)('fleetcipher/compat/node-crypto.js');
  assert.deepEqual(Object.keys(required).sort(), Object.keys(named));
  assert.equal(required.createCipher, undefined);
});

test("createDecipher reads what Node 20's createCipher wrote", () => {
  const stored =
    'f6d93af8ee663f6215c32a906361bef998ce766e1bb00effc652fd88f4bb4cec520416f91e4bf4b9ba3f506328990f' +
    '1644b25a9dfba3584b8f0828e654a745e8c1389a47e45248562cab46a1472b1c';
  const decipher = createDecipher('aes-256-ctr', 'harbour-lamp');
  assert.equal(
    decipher.update(stored, 'hex', 'utf8') + decipher.final('utf8'),
    'Crate 41 leaves the dock at noon; bring the blue ledger and the café receipts.',
  );
});

test('createDecipher does so for every cipher', { skip: !crypto.createCipher }, (t) => {
  t.mock.method(process, 'emitWarning', () => {});
  for (const name of sharedCiphers(adapter)) {
    const args = [name, 'pässword', { authTagLength: 12 }];
    const cipher = crypto.createCipher(...args);
    const stored = Buffer.concat([cipher.update(key), cipher.final()]);
    const decipher = createDecipher(...args);
    if (/cm$|poly/.test(name)) decipher.setAuthTag(cipher.getAuthTag());
    assert.deepEqual(Buffer.concat([decipher.update(stored), decipher.final()]), Buffer.from(key));
  }
});

test('CCM without update is the empty message, and its tag is checked', () => {
  const theirs = crypto.createCipheriv(...CCM);
  theirs.update(Buffer.alloc(1).subarray(1));
  theirs.final();
  const ours = createCipheriv(...CCM);
  ours.final();
  assert.deepEqual(ours.getAuthTag(), theirs.getAuthTag());
  assert.equal(
    createDecipheriv(...CCM)
      .setAuthTag(ours.getAuthTag())
      .final().length,
    0,
  );
  assert.throws(
    () =>
      createDecipheriv(...CCM)
        .setAuthTag(filled(8))
        .final(),
    /authenticate/,
  );
  assert.throws(() => createDecipheriv(...CCM).final(), /authenticate/);
});

test('CCM gives no tag, and accepts none, for a message that is not what was announced', () => {
  const cipher = createCipheriv(...CCM).setAAD('aad', { plaintextLength: 3 });
  assert.throws(() => cipher.final(), /Unsupported state/);
  assert.throws(() => cipher.getAuthTag(), TOO_LATE);

  const sealing = createCipheriv(...CCM);
  const sealed = sealing.update('abc');
  sealing.final();
  const decipher = createDecipheriv(...CCM).setAuthTag(sealing.getAuthTag());
  assert.equal(decipher.update(sealed, null, 'utf8'), 'abc');
  assert.equal(decipher.update('more').length, 0);
  assert.throws(() => decipher.final(), /authenticate/);
});

test('a decipher that was given no tag fails, even where the right tag is zero', () => {
  const args = ['chacha20-poly1305', key, iv, { authTagLength: 1 }];
  let [sealed, tag] = [];
  for (let i = 0; tag?.[0] !== 0; i++) {
    const cipher = crypto.createCipheriv(...args);
    sealed = Buffer.concat([cipher.update(String(i)), cipher.final()]);
    tag = cipher.getAuthTag();
  }
  const [tagged, untagged] = [createDecipheriv(...args).setAuthTag(tag), createDecipheriv(...args)];
  for (const decipher of [tagged, untagged]) decipher.update(sealed);
  assert.equal(tagged.final().length, 0);
  assert.throws(() => untagged.final(), /unable to authenticate data/);
});

test('associated data that the tag could not cover is refused', () => {
  const options = { plaintextLength: 4 };
  for (const args of [CCM, ['chacha20-poly1305', key, iv]]) {
    const cipher = createCipheriv(...args);
    cipher.update('data');
    assert.throws(() => cipher.setAAD('late', options), TOO_LATE);
  }
  assert.throws(
    () =>
      createCipheriv(...CCM)
        .setAAD('a', options)
        .setAAD('b', options),
    TOO_LATE,
  );
});

test('a detached array is refused, and not taken as empty', () => {
  const DETACHED = { code: 'ERR_BUFFER_DETACHED' };
  assert.throws(() => createHmac('sha256', detachedBytes(32)), DETACHED);
  assert.throws(() => createCipheriv(...CCM).update(detachedBytes(9)), DETACHED);
});

test('an empty KeyObject or string is a key, as in Node', () => {
  const expected = hex('b613679a0814d9ec772f95d778c35fc5ff1697c493715653c6c712144292c5ad');
  for (const empty of ['', crypto.createSecretKey(filled(0))]) {
    assert.deepEqual(createHmac('sha256', empty).digest(), Buffer.from(expected));
  }
});

test('no error quotes a misplaced secret', () => {
  const secret = 'hunter2';
  const calls = [
    () => createHmac(secret, 'sha256'),
    () => adapter.pbkdf2Sync('a', 'b', secret, 1, 'sha1'),
    () => createCipheriv(...CCM).update('data', 'utf8', secret),
    () => createHash('sha1').update(secret, 'hex'),
  ];
  for (const call of calls) assert.throws(call, ({ message }) => !message.includes(secret));
});

test('arguments are read at the call, and results own their memory', () => {
  const [ownKey, ownIv, aad] = [key, iv, iv].map((bytes) => Buffer.from(bytes));
  const [ours, theirs] = [adapter, crypto].map((library) =>
    library.createCipheriv('aes-256-gcm', ownKey, ownIv).setAAD(aad),
  );
  assert.deepEqual(ownKey, Buffer.from(key));
  for (const bytes of [ownKey, ownIv, aad]) bytes.fill(0);
  const results = (it) => [it.update('a'), it.update(filled(100)), it.final(), it.getAuthTag()];
  const given = results(ours);
  assert.deepEqual(given, results(theirs));
  for (const result of [...given, adapter.randomBytes(70), createHash('md5').digest()]) {
    assert.equal(result.buffer.byteLength, result.length);
  }
});

test('a getter of the data can neither end the cipher nor take the same keystream', () => {
  const [ours, theirs] = [adapter, crypto].map((it) => it.createCipheriv('aes-256-gcm', key, iv));
  const watched = Object.defineProperty(filled(40, 1), 'length', {
    get() {
      assert.throws(() => ours.update('x'), /unsupported state/);
      assert.throws(() => ours.final(), TOO_LATE);
      return 40;
    },
  });
  assert.deepEqual(ours.update(watched), theirs.update(filled(40, 1)));
});

test("GCM's limit holds over the sum of the pieces", () => {
  const cipher = createCipheriv('aes-256-gcm', key, iv);
  cipher.update(filled(100));
  const claiming = Object.defineProperty(filled(1), 'length', { value: 2 ** 36 - 32 - 99 });
  assert.throws(() => cipher.update(claiming), /unsupported state/);
});
