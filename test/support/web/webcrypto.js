// The executors on WebCrypto, against our synchronous calls. These need the build for browsers.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as aes from 'fleetcipher/aes';
import * as hashes from 'fleetcipher/hash';
import { pbkdf2, pbkdf2Async } from 'fleetcipher/kdf';
import {
  decryptBytes,
  decryptStream,
  encryptBytes,
  encryptStream,
  openEncrypted,
} from 'fleetcipher/stream';
import { allocShared, concatBytes } from 'fleetcipher/utils';
import { hazards, useCiphers } from '../async/hazards.js';
import { passesDuring } from '../async/passes.js';
import { assertBytes, filled, seeded, withBitFlipped } from '../bytes.js';
import { onSafari } from './safari.js';
import { spied } from './spy.js';

const { hashAsync, hmac, hmacAsync, sha1, sha224, sha256, sha384, sha512 } = hashes;
const PIECE = 2 ** 18;
const CHUNK = 2 ** 14;
/** The shortest message that is handed over. */
const LEAST = 2 ** 16;
const random = seeded('webcrypto');
const data = random.bytes(2 ** 21);
const [key, nonce, block, aad] = [32, 12, 16, 21].map(random.bytes);
const first = (length) => data.subarray(0, length);
const isZero = (buffer) => new Uint8Array(buffer).every((byte) => byte === 0);

const CIPHERS = {
  gcm: () => aes.gcm(key, nonce, aad),
  'gcm-128 without AAD': () => aes.gcm(block, nonce),
  xaes256gcm: () => aes.xaes256gcm(key, first(24), aad),
  ctr: () => aes.ctr(key, block),
  cbc: () => aes.cbc(key, block),
  ccm: () => aes.ccm(key, nonce, aad),
  aessiv: () => aes.aessiv(key, aad),
};

/** Both directions must give what the synchronous calls do. Gives the bytes handed over in each. */
async function compare(make, length, refuses) {
  const sealed = make().encrypt(first(length));
  const sealing = await spied(() => make().encryptAsync(first(length)), refuses);
  const opening = await spied(() => make().decryptAsync(sealed), refuses);
  assertBytes(sealing.value ?? assert.fail(sealing.reason), sealed, `${length} bytes sealed`);
  assertBytes(opening.value ?? assert.fail(opening.reason), first(length), `${length} opened`);
  return Math.min(sealing.bytes, opening.bytes);
}

for (const [name, make] of Object.entries(CIPHERS)) {
  test(`WebCrypto does ${name}, on each side of a piece's end`, async () => {
    for (const length of [LEAST + 33, PIECE - 1, PIECE, PIECE + 1, 2 * PIECE + CHUNK + 17]) {
      assert.ok((await compare(make, length)) > length - 64, `${length} bytes were handed over`);
    }
    assert.equal(await compare(make, LEAST - 100), 0);
  });
}

test('WebCrypto does GCM with a key that is kept, and with long associated data', async () => {
  const keyed = aes.gcm.withKey(key);
  const { value, bytes } = await spied(() => keyed.encryptAsync(nonce, first(PIECE), { aad }));
  assertBytes(value, CIPHERS.gcm().encrypt(first(PIECE)));
  assert.equal(bytes, PIECE);
  for (const aadLength of [LEAST, PIECE, PIECE + 1, 2 * PIECE + CHUNK + 5]) {
    for (const length of [0, 7, PIECE + 7]) {
      await compare(() => aes.gcm(key, nonce, data.subarray(9, 9 + aadLength)), length);
    }
  }
});

test('a counter carries and wraps around within a piece, and between two', async () => {
  for (const ones of [4, 8, 16]) {
    for (const blocksLeft of [5, PIECE / 16]) {
      const counter = filled(16, 1).fill(255, 16 - ones);
      new DataView(counter.buffer).setUint32(12, -blocksLeft);
      await compare(() => aes.ctr(key, counter), PIECE + CHUNK);
    }
  }
});

test('shared memory reaches WebCrypto as copies', async () => {
  const input = allocShared(PIECE + CHUNK);
  input.set(first(input.length));
  const long = allocShared(data.length);
  long.set(data);
  for (const make of [CIPHERS.gcm, CIPHERS.ctr, CIPHERS.cbc]) {
    for (const shared of [input, long]) {
      const { value, bytes } = await spied(() => make().encryptAsync(shared));
      assertBytes(value, make().encrypt(shared));
      assert.ok(bytes >= shared.length);
    }
  }
  assertBytes(await hashAsync(sha256, long), sha256(data));
});

test('short tags and odd nonces stay with our kernels, and AES-192 does if need be', async () => {
  const options = { tagLength: 8, allowShortTag: true };
  for (const length of [LEAST, PIECE + CHUNK]) {
    assert.equal(await compare(() => aes.gcm(key, nonce, aad, options), length), 0);
    assert.equal(await compare(() => aes.gcm(key, block, aad), length), 0);
    await compare(() => aes.gcm(first(24), nonce, aad), length);
    await compare(() => aes.cbc(first(24), block), length);
  }
});

test('what WebCrypto refuses, at any moment, our kernels do', async () => {
  for (const make of [CIPHERS.gcm, CIPHERS.cbc, CIPHERS.ccm]) {
    assert.equal(await compare(make, PIECE + CHUNK, () => true), 0);
    for (let n = 0; n < 6; n++) await compare(make, PIECE + CHUNK, (_, index) => index === n);
  }
});

test('a forgery gives the error and the output of the synchronous call', async () => {
  for (const make of [CIPHERS.gcm, CIPHERS.ccm, CIPHERS.aessiv]) {
    for (const length of [LEAST, PIECE + CHUNK]) {
      const sealed = make().encrypt(first(length));
      for (const bit of [0, 8 * length - 1, 8 * sealed.length - 1]) {
        const forged = withBitFlipped(sealed, bit);
        const [expected, output] = [filled(length, 7), filled(length, 7)];
        const { reason } = await spied(async () => make().decrypt(forged, expected));
        assert.equal(reason.code, 'ERR_AUTHENTICATION');
        await assert.rejects(make().decryptAsync(forged, output), { message: reason.message });
        assertBytes(output, expected);
      }
    }
  }
});

test('the event loop runs during a long call, and an abort ends the handing over', async () => {
  const long = new Uint8Array(2 ** 24);
  assert.ok((await passesDuring(() => CIPHERS.gcm().encryptAsync(long))) > 0);
  const controller = new AbortController();
  const { signal } = controller;
  const { reason, done } = await spied(
    () => CIPHERS.ctr().encryptAsync(long, null, { signal }),
    ({ method }) => method === 'encrypt' && controller.abort(),
  );
  assert.equal(reason, signal.reason);
  assert.equal(done.length, 1);
  assert.ok(isZero(done[0].result));
});

test('no result of WebCrypto is left with plaintext or a digest in it', async () => {
  const sealed = CIPHERS.gcm().encrypt(first(PIECE + CHUNK));
  const file = encryptBytes(key, first(3 * CHUNK));
  const { done } = await spied(async () => {
    await CIPHERS.gcm().decryptAsync(sealed);
    await (await openEncrypted(key, new Blob([file]))).read(0, 3 * CHUNK);
    await through(decryptStream(key), withBitFlipped(file, 800));
    await hmacAsync(sha256, key, first(LEAST));
  });
  assert.ok(done.length >= 10 && done.every(({ result }) => isZero(result)));
  const control = await spied(() => crypto.subtle.digest('SHA-256', key));
  assert.ok(!isZero(control.done[0].result));
});

test('hashes and HMAC, with keys of any length and data that is reused at once', async () => {
  for (const hash of [sha1, sha224, sha256, sha384, sha512]) {
    for (const length of [LEAST, 2 ** 20 + 1]) {
      const { value, bytes } = await spied(() => hashAsync(hash, first(length)));
      assertBytes(value, hash(first(length)));
      assert.equal(bytes, hash === sha1 || hash === sha256 ? length : 0);
    }
    for (const keyLength of [0, 1, 64, 65, 200]) {
      const own = [data.slice(5, 5 + keyLength), data.slice(0, LEAST)];
      const expected = hmac(hash, ...own);
      const tag = hmacAsync(hash, ...own);
      for (const bytes of own) bytes.fill(0);
      assertBytes(await tag, expected);
    }
  }
  const refused = await spied(
    () => hmacAsync(sha256, key, first(PIECE + 1)),
    ({ method }) => method === 'sign',
  );
  assertBytes(refused.value, hmac(sha256, key, first(PIECE + 1)));
});

test('a hash notices an abort, and its data may be transferred at once', async () => {
  const controller = new AbortController();
  const aborted = hashAsync(sha256, data, { signal: controller.signal });
  controller.abort();
  await assert.rejects(aborted, { name: 'AbortError' });
  const own = data.slice();
  const pending = hashAsync(sha256, own);
  structuredClone(own.buffer, { transfer: [own.buffer] });
  assertBytes(await pending, sha256(data));
});

test('PBKDF2, with empty inputs, long keys and refusals', async () => {
  for (const hash of [sha1, sha224, sha256, sha384, sha512]) {
    for (const [password, salt, dkLen] of [
      ['password', 'salt', 32],
      ['', '', 1],
      [first(300), first(300), 300],
    ]) {
      const options = { c: 600, dkLen };
      const { value, calls } = await spied(() => pbkdf2Async(hash, password, salt, options));
      assertBytes(value, pbkdf2(hash, password, salt, options));
      assert.equal(value.buffer.byteLength, dkLen);
      assert.equal(calls.length > 0, hash !== sha224);
    }
  }
  const derive = () => pbkdf2Async(sha256, key, aad, { c: 5000 });
  for (const n of [0, 1]) {
    const { value } = await spied(derive, (_, index) => index === n);
    assertBytes(value, pbkdf2(sha256, key, aad, { c: 5000 }));
  }
});

test('PBKDF2 rejects at an abort, and long work with a signal is not handed over', async () => {
  for (const c of [10_000, 2 ** 30]) {
    const controller = new AbortController();
    const { signal } = controller;
    const { reason, calls } = await spied(() => {
      const derived = pbkdf2Async(sha256, key, aad, { c, signal });
      controller.abort();
      return derived;
    });
    assert.equal(reason, signal.reason);
    assert.equal(calls.length, c === 10_000 ? 1 : 0);
  }
});

/** What comes out of `stream`, and its error if it has one. */
async function through(stream, bytes) {
  const writer = stream.writable.getWriter();
  Promise.all([writer.write(bytes), writer.close()]).catch(() => {});
  const [reader, parts] = [stream.readable.getReader(), []];
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      parts.push(next.value);
    }
    return { bytes: concatBytes(...parts) };
  } catch (error) {
    return { bytes: concatBytes(...parts), error };
  }
}

test("Cobblestone's chunks, whichever of them WebCrypto refuses", async () => {
  for (const length of [CHUNK, 3 * CHUNK - 1, 40 * CHUNK + 5]) {
    for (const n of [-1, 0, 1, 2]) {
      const refuses = (_, index) => index === n;
      const sealing = await spied(() => through(encryptStream(key), first(length)), refuses);
      assertBytes(decryptBytes(key, sealing.value.bytes), first(length));
      const opening = await spied(() => through(decryptStream(key), sealing.value.bytes), refuses);
      assertBytes(opening.value.bytes, first(length));
      if (n < 0) assert.ok(Math.min(sealing.bytes, opening.bytes) > length - CHUNK);
    }
  }
});

test('a range of a file is joined from chunks, up to one that is damaged', async () => {
  const file = encryptBytes(key, first(20 * CHUNK + 5));
  const readAll = async (bytes) =>
    (await openEncrypted(key, new Blob([bytes]))).read(0, 20 * CHUNK + 5);
  for (const n of [-1, 0, 1, 5, 9]) {
    const { value, bytes } = await spied(
      () => readAll(file),
      (_, index) => index === n,
    );
    assertBytes(value, first(20 * CHUNK + 5));
    if (n < 0) assert.ok(bytes > 20 * CHUNK);
  }
  const damaged = withBitFlipped(file, 8 * 11 * CHUNK);
  const { reason } = await spied(async () => decryptBytes(key, damaged));
  await assert.rejects(readAll(damaged), { code: 'ERR_AUTHENTICATION', message: reason.message });
});

test('a stream takes writes of any length, each result with a buffer of its own', async () => {
  const stream = encryptStream(key);
  const [writer, parts] = [stream.writable.getWriter(), []];
  const read = stream.readable.pipeTo(new WritableStream({ write: (part) => parts.push(part) }));
  let at = 0;
  for (const length of [5, CHUNK, 3 * CHUNK, CHUNK - 5, 2 * CHUNK, 20 * CHUNK + 1, 7]) {
    const piece = data.slice(at, at + length);
    await writer.write(piece);
    piece.fill(0);
    at += length;
  }
  await Promise.all([writer.close(), read]);
  assertBytes(decryptBytes(key, concatBytes(...parts)), first(at));
  assert.ok(parts.every((part) => part.length === part.buffer.byteLength));
});

test('a damaged chunk gives the synchronous error, and nothing from it on', async () => {
  const file = encryptBytes(key, first(20 * CHUNK));
  for (const chunk of [0, 3, 19]) {
    const damaged = withBitFlipped(file, 8 * (100 + chunk * (CHUNK + 16)));
    const { reason } = await spied(async () => decryptBytes(key, damaged));
    const { bytes, error } = await through(decryptStream(key), damaged);
    assert.deepEqual([error.code, error.message], ['ERR_AUTHENTICATION', reason.message]);
    assertBytes(bytes, first(Math.min(bytes.length, chunk * CHUNK)));
  }
});

async function oneOfEach() {
  await CIPHERS.gcm().encryptAsync(first(LEAST));
  await CIPHERS.ctr().encryptAsync(first(LEAST));
  await hashAsync(sha256, first(LEAST));
  await pbkdf2Async(sha256, key, aad, { c: 1000 });
  assert.equal((await through(encryptStream(key), first(CHUNK))).error, undefined);
}

test('a chosen engine keeps all work on our kernels', async () => {
  assert.equal((await spied(oneOfEach)).done.length, 5);
  globalThis.FLEETCIPHER_ENGINE = 'wasm';
  const { reason, calls } = await spied(oneOfEach);
  delete globalThis.FLEETCIPHER_ENGINE;
  assert.deepEqual([reason, calls], [undefined, []]);
});

test('all works without crypto.subtle, as on an insecure origin', async () => {
  Object.defineProperty(crypto, 'subtle', { value: undefined, configurable: true });
  await oneOfEach().finally(() => delete crypto.subtle);
});

useCiphers(aes.gcm, aes.ccm);
for (const [name, check] of Object.entries(hazards)) test(`WebCrypto: ${name}`, check);

test('on Safari, CTR is right where the low 64 bits of its counter carry', async () => {
  const long = first(3 * PIECE);
  for (const blocksLeft of [1, 5000, PIECE / 16, PIECE / 16 + 1, long.length / 16 - 1]) {
    const counter = block.slice();
    new DataView(counter.buffer).setBigUint64(8, -BigInt(blocksLeft));
    const result = await onSafari(() => aes.ctr(key, counter).encryptAsync(long));
    assertBytes(result, aes.ctr(key, counter).encrypt(long), `${blocksLeft} blocks left`);
  }
});

test('on Safari, CBC is given only whole blocks, and a padding byte of 0 is refused', async () => {
  const unpadded = () => aes.cbc(key, block, { disablePadding: true });
  for (const length of [LEAST, PIECE, PIECE + 16, PIECE + CHUNK]) {
    const plaintext = first(length).slice().fill(0, -1);
    const sealed = unpadded().encrypt(plaintext);
    assertBytes(await onSafari(() => unpadded().decryptAsync(sealed)), plaintext);
    const opening = onSafari(() => aes.cbc(key, block).decryptAsync(sealed));
    await assert.rejects(opening, { code: 'ERR_PADDING' });
  }
});
