// Where the adapter differs from Node on purpose, and what the random sequences cannot show.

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
  for (const name of sharedCiphers(adapter).filter((it) => !it.endsWith('siv'))) {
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
  assert.throws(() => decipher.update('more'), /unsupported state/);
  assert.throws(() => decipher.final(), /authenticate/);
});

test('a short tag is refused unless authTagLength asks for it', () => {
  for (const name of ['aes-256-gcm', 'chacha20-poly1305']) {
    for (const length of [4, 12, 15]) {
      const claim = (options) =>
        createDecipheriv(name, key, iv, options).setAuthTag(filled(length));
      assert.throws(claim, { code: 'ERR_CRYPTO_INVALID_AUTH_TAG' });
      claim({ authTagLength: length });
    }
  }
});

test('SIV and GCM-SIV give their published values, and no byte of a forgery', () => {
  const VECTORS = [
    // RFC 5297, appendix A.1.
    {
      args: [
        'aes-128-siv',
        hex('fffefdfcfbfaf9f8f7f6f5f4f3f2f1f0f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff'),
        null,
      ],
      aad: '101112131415161718191a1b1c1d1e1f2021222324252627',
      data: '112233445566778899aabbccddee',
      sealed: '40c02b9690c4dc04daef7f6afe5c',
      tag: '85632d07c6e8f37f950acd320a2ecc93',
    },
    // RFC 8452, appendix C.1.
    {
      args: ['aes-128-gcm-siv', hex('01'.padEnd(32, '0')), hex('03'.padEnd(24, '0'))],
      aad: '01',
      data: '0200000000000000',
      sealed: '1e6daba35669f427',
      tag: '3b0a1a2560969cdf790d99759abd1508',
    },
  ];
  for (const { args, aad, data, sealed, tag } of VECTORS) {
    const cipher = createCipheriv(...args).setAAD(hex(aad));
    assert.equal(cipher.update(data, 'hex', 'hex') + cipher.final('hex'), sealed);
    assert.equal(cipher.getAuthTag().toString('hex'), tag);
    const [right, forged] = [aad, '02'].map((it) =>
      createDecipheriv(...args)
        .setAuthTag(tag, 'hex')
        .setAAD(hex(it)),
    );
    assert.equal(right.update(sealed, 'hex', 'hex') + right.final('hex'), data);
    assert.equal(forged.update(sealed, 'hex').length, 0);
    assert.throws(() => forged.final(), /authenticate/);
  }
});

test('XTS and key wrap take one update, so that the result cannot depend on how data is cut', () => {
  for (const args of [
    ['aes-128-xts', key, filled(16)],
    ['aes256-wrap', key, filled(8)],
  ]) {
    const cipher = createCipheriv(...args);
    cipher.update(key);
    assert.throws(() => cipher.update(key), /unsupported state/);
  }
});

test('options for absent modes are refused', () => {
  const stealing = () => createCipheriv('aes-256-cbc', key, filled(16), { ctsMode: 'CS3' });
  assert.throws(stealing, { code: 'ERR_CRYPTO_UNSUPPORTED_OPERATION' });
  assert.throws(() => createHash('sha256', { customization: 'mine' }), /not supported/);
  assert.throws(() => adapter.hash('sha256', '', { functionName: 'mine' }), /not supported/);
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
