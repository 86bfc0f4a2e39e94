// Encodings, in both builds.

import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { describe, test } from 'node:test';
import { hex, range, seeded } from '../../support/bytes.js';
import { BUILDS } from '../../support/node-crypto/builds.js';

const random = seeded('node-crypto text');
const args = ['aes-128-ctr', random.bytes(16), random.bytes(16)];
const encrypted = (bytes) => crypto.createCipheriv(...args).update(bytes);

function decryptedPieces(library, ciphertext, cuts, encoding) {
  const decipher = library.createDecipheriv(...args);
  const pieces = [0, ...cuts].map((start, i) => ciphertext.subarray(start, cuts[i]));
  return [...pieces.map((it) => decipher.update(it, null, encoding)), decipher.final(encoding)];
}

for (const [name, adapter] of BUILDS) {
  describe(`the build ${name}`, () => {
    test('text that is cut anywhere comes out whole', () => {
      const text = '\ufeffa é€😀😀語';
      for (const encoding of ['utf8', 'utf16le']) {
        const ciphertext = encrypted(Buffer.from(text, encoding));
        for (const first of range(0, ciphertext.length)) {
          for (const second of range(first, ciphertext.length)) {
            const pieces = decryptedPieces(adapter, ciphertext, [first, second], encoding);
            assert.equal(pieces.join(''), text);
            if (encoding === 'utf8') assert.ok(pieces.every((piece) => piece.isWellFormed()));
          }
        }
      }
    });

    test('bytes that are no text, cut anywhere, give the text that Node gives', () => {
      const EDGES = hex('00417f80bfc0c2dfe0edeff0f4f5f8ffa09fd8dc');
      for (let i = 0; i < 300; i++) {
        const bytes = random.bytes(i ? 11 : 20_001).map((byte) => EDGES[byte % EDGES.length]);
        const cuts = [random.below(5), 5 + random.below(3), 8];
        for (const encoding of ['utf8', 'utf16le', 'ascii', 'latin1', 'base64', 'base64url']) {
          const pieces = decryptedPieces(adapter, encrypted(bytes), cuts, encoding);
          assert.equal(pieces.join(''), Buffer.from(bytes).toString(encoding));
        }
      }
    });

    test('hex and base64 as people store them give the bytes that Node reads', () => {
      const TEXTS = ['QUJD\r\nREVG\n', ' QUI= ', 'QQ', 'QR', 'Q', 'QQ==QQ==', '-_+/', '"QUJD"'];
      for (const text of [...TEXTS, 'CAfe', '0xca', 'cafe\r\n', 'ca fe ', '\ufeffcafe ', '']) {
        for (const encoding of text.length % 2 ? ['base64'] : ['base64', 'hex']) {
          for (const factory of ['createCipheriv', 'createDecipheriv']) {
            const expected = encrypted(Buffer.from(text, encoding));
            assert.deepEqual(adapter[factory](...args).update(text, encoding), expected, text);
          }
        }
      }
    });
  });
}

test('without a Buffer, results print as Buffers do, and encodings still work', () => {
  const ENCODINGS = ['hex', 'base64', 'base64url', 'latin1', 'ascii', 'UTF-16LE', undefined];
  function printed(library) {
    const results = [
      library.createHash('md5').digest(),
      library.createCipheriv(...args).update('more than sixty-four bytes'.repeat(3)),
      library.pbkdf2Sync('a', 'b', 1, 9, 'sha1'),
      library.createSecretKey('café').export(),
    ];
    const cipher = library.createCipheriv(...args);
    return [
      results.flatMap((it) => ENCODINGS.map((encoding) => it.toString(encoding))),
      results.map((it) => [`${it}`, JSON.stringify(it), it.toString('hex', -1, 3)]),
      results.map((it) => [it.slice(1, 3).toString('hex'), it.subarray(2).toString('base64')]),
      library
        .randomBytes(4)
        .toString('hex')
        .replace(/[\da-f]/g, 'x'),
      cipher.update('café', 'utf8', 'base64') + cipher.final('base64'),
    ];
  }
  const [, [, adapter]] = BUILDS;
  const expected = printed(crypto);
  const descriptor = Object.getOwnPropertyDescriptor(globalThis, 'Buffer');
  delete globalThis.Buffer;
  try {
    assert.deepEqual(printed(adapter), expected);
    assert.throws(() => adapter.randomBytes(4).toString('utf9'), { code: 'ERR_UNKNOWN_ENCODING' });
  } finally {
    Object.defineProperty(globalThis, 'Buffer', descriptor);
  }
});

/** Whether `use` has `Buffer` read or write hex, which it does with a table. */
function usesBufferHex(t, use) {
  const spies = ['hexWrite', 'write'].map((method) => t.mock.method(Buffer.prototype, method));
  use(BUILDS[0][1]);
  t.mock.restoreAll();
  return spies.some(({ mock }) => mock.callCount() > 0);
}

test("keys and plaintext in hex stay out of the host's tables, and ciphertext need not", (t) => {
  const [key, options] = ['ab'.repeat(16), { encoding: 'hex' }];
  const secrets = (adapter) => {
    adapter.createHmac('sha256', key, options).update(key, 'hex');
    adapter.createCipheriv('aes-128-ecb', key, null, options).update(key, 'hex');
  };
  assert.equal(usesBufferHex(t, secrets), false);
  const ciphertext = (adapter) => adapter.createDecipheriv(...args).update(key, 'hex');
  assert.equal(usesBufferHex(t, ciphertext), true);
});

for (const [name, adapter] of BUILDS) {
  test(`the build ${name} reads text that is longer than its scratch memory`, () => {
    const bytes = random.bytes(90_000);
    const texts = {
      utf8: 'é語😀'.repeat(20_000),
      hex: `${Buffer.from(bytes).toString('hex')}zz00`,
      base64: Buffer.from(bytes).toString('base64').replace(/.{64}/g, '$&\r\n'),
    };
    for (const [encoding, text] of Object.entries(texts)) {
      const [ours, nodes] = [adapter, crypto].map((library) => [
        library.createDecipheriv(...args).update(text, encoding, 'hex'),
        library.createHash('sha256').update(text, encoding).digest('hex'),
      ]);
      assert.deepEqual(ours, nodes, encoding);
    }
  });
}
