// What both formats must do as streams.

import assert from 'node:assert/strict';
import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ageDecryptStream, ageEncryptStream } from 'fleetcipher/age';
import { decryptStream, encryptStream } from 'fleetcipher/stream';
import { assertBytes, concat, range, seeded, text, withBitFlipped } from '../../support/bytes.js';
import { AGE, around, attempt, COBBLESTONE, split, through } from '../../support/streams.js';

const MiB = 2 ** 20;
const random = seeded('streams');
const key = random.bytes(32);
const data = random.bytes(11 * MiB);

const FORMATS = {
  Cobblestone: {
    ...COBBLESTONE,
    encrypt: (secret = key) => encryptStream(secret),
    decrypt: (secret = key) => decryptStream(secret),
  },
  age: {
    ...AGE,
    encrypt: (secret = key) => ageEncryptStream(secret, { workFactor: 1 }),
    decrypt: (secret = key) => ageDecryptStream(secret),
  },
};

for (const [name, { header, chunk, sealed, encrypt, decrypt }] of Object.entries(FORMATS)) {
  const plaintext = data.subarray(0, 3 * chunk + 100);
  const file = await through(encrypt(), plaintext);
  const at = (number) => header + number * sealed;
  const chunkOf = (number, from = file) => from.subarray(at(number), at(number + 1));

  /** `input` must fail, and release no more than the first `good` chunks. */
  async function assertFails(input, good, expected) {
    const { output, error } = await attempt(decrypt(), input);
    assert.throws(() => {
      throw error;
    }, expected);
    assert.ok(output.length <= good * chunk, `released ${output.length} bytes`);
    assertBytes(output, plaintext.subarray(0, output.length));
  }
  const badChunk = (number) => ({
    code: 'ERR_AUTHENTICATION',
    message: new RegExp(`the chunk at offset ${at(number)} is bad`),
  });

  describe(name, () => {
    test('any split of the input gives the same plaintext back', async () => {
      for (const length of around(chunk, [0, 1, 2])) {
        for (const longest of [length < 2 ? 2 : 9000, 3 * chunk]) {
          const pieces = (bytes) => split(bytes, () => random.below(longest));
          const encrypted = await through(encrypt(), pieces(data.subarray(0, length)));
          assertBytes(await through(decrypt(), pieces(encrypted)), data.subarray(0, length));
        }
      }
    });

    test('messages end on both sides of a slot, and outlast the ring of slots', async () => {
      for (const length of [...around(MiB / 8, [1, 5, 21]), data.length]) {
        const encrypted = await through(encrypt(), data.subarray(0, length));
        assertBytes(await through(decrypt(), encrypted), data.subarray(0, length));
      }
    });

    test('a source that pauses within a slot gives the same plaintext back', async () => {
      const pausing = (bytes) =>
        ReadableStream.from(
          (async function* () {
            for (const piece of split(bytes, () => random.below(250_000))) {
              yield piece;
              if (random.below(2)) await sleep(8);
            }
          })(),
        );
      const collect = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());
      const encrypted = await collect(pausing(data.subarray(0, 2 * MiB)).pipeThrough(encrypt()));
      const decrypted = await collect(pausing(encrypted).pipeThrough(decrypt()));
      assertBytes(decrypted, data.subarray(0, 2 * MiB));
    });

    test('each message has a header of its own', async () => {
      const other = await through(encrypt(), plaintext);
      assert.notDeepEqual(other.subarray(0, header), file.subarray(0, header));
      assert.notDeepEqual(chunkOf(0, other), chunkOf(0));
    });

    test('a wrong secret releases nothing', async () => {
      const { output, error } = await attempt(decrypt(withBitFlipped(key, 0)), file);
      assert.equal(error.code, 'ERR_AUTHENTICATION');
      assert.match(error.message, /(key or context|passphrase) does not match/);
      assert.equal(output.length, 0);
    });

    test('a change to any byte of a short file fails', async () => {
      const short = await through(encrypt(), text('abc'));
      for (const byte of range(0, short.length)) {
        const damaged = withBitFlipped(short, 8 * byte + (byte % 3));
        await assertFails(damaged, 0, { code: /^ERR_(AUTHENTICATION|FORMAT|TRUNCATED)$/ });
      }
    });

    test('damage names its chunk', async () => {
      for (const number of range(0, 4)) {
        await assertFails(withBitFlipped(file, 8 * at(number) + 77), number, badChunk(number));
      }
    });

    test('truncation in the header, or next to any boundary, fails', async () => {
      for (const length of range(0, header + 16)) {
        await assertFails(file.subarray(0, length), 0, { code: 'ERR_TRUNCATED' });
      }
      const missing = { code: 'ERR_TRUNCATED', message: /final chunk is missing/ };
      for (const number of [1, 2, 3]) {
        for (const extra of [0, 1, 15]) {
          await assertFails(file.subarray(0, at(number) + extra), number, missing);
        }
        for (const extra of [16, 17]) {
          await assertFails(file.subarray(0, at(number) + extra), number, badChunk(number));
        }
        await assertFails(file.subarray(0, at(number) - 1), number - 1, badChunk(number - 1));
      }
      await assertFails(file.subarray(0, -1), 3, badChunk(3));
    });

    test('chunks that are reordered, repeated, dropped or from another file fail', async () => {
      const rebuilt = (...chunks) => concat(file.subarray(0, header), ...chunks);
      const [a, b, c, d] = range(0, 4).map((number) => chunkOf(number));
      await assertFails(rebuilt(a, c, b, d), 1, badChunk(1));
      await assertFails(rebuilt(a, b, b, c, d), 2, badChunk(2));
      await assertFails(rebuilt(a, b, d), 2, badChunk(2));
      const foreign = chunkOf(1, await through(encrypt(), plaintext));
      await assertFails(rebuilt(a, foreign, c, d), 1, badChunk(1));
    });

    test('appended data fails, after a short final chunk and after a full chunk', async () => {
      const even = await through(encrypt(), plaintext.subarray(0, chunk));
      for (const extra of [new Uint8Array(1), chunkOf(3), chunkOf(0), file]) {
        await assertFails(concat(file, extra), 3, badChunk(3));
        await assertFails(concat(even, extra), 1, { code: 'ERR_AUTHENTICATION' });
      }
    });

    test("it works in Node's pipeline, which gets its errors", async () => {
      const parts = [];
      const collect = () =>
        new Writable({ write: (part, _, done) => done(null, parts.push(part)) });
      await pipeline(Readable.from(split(plaintext, () => 5000)), encrypt(), decrypt(), collect());
      assertBytes(concat(...parts), plaintext);
      const damaged = Readable.from([withBitFlipped(file, 8 * at(1))]);
      await assert.rejects(pipeline(damaged, decrypt(), collect()), badChunk(1));
    });

    test('a reader that stops holds back the writer', async () => {
      let pulled = 0;
      const endless = new ReadableStream({
        pull(controller) {
          pulled += MiB / 4;
          if (pulled > 64 * MiB) controller.close();
          else controller.enqueue(data.subarray(0, MiB / 4));
        },
      });
      const reader = endless.pipeThrough(encrypt()).getReader();
      let received = 0;
      while (received < 2 * MiB) received += (await reader.read()).value.length;
      await sleep(150);
      assert.ok(pulled - received <= 12 * MiB, `${pulled - received} bytes ahead`);
      await reader.cancel();
    });

    test('whole chunks and errors come out while the input is still open', async () => {
      const { readable, writable } = decrypt();
      const [reader, writer] = [readable.getReader(), writable.getWriter()];
      writer.write(file.subarray(0, at(1) + 1));
      assertBytes((await reader.read()).value, plaintext.subarray(0, chunk));
      writer.write(new Uint8Array(sealed)).catch(() => {});
      await assert.rejects(reader.read(), badChunk(1));
      await assert.rejects(writer.close());
    });

    test('the secret is copied at once, and a buffer can be reused after its write', async () => {
      const secret = key.slice();
      const { readable, writable } = encrypt(secret);
      secret.fill(0);
      const result = new Response(readable).arrayBuffer();
      const writer = writable.getWriter();
      const buffer = new Uint8Array(10_000);
      for (const piece of split(plaintext, () => buffer.length)) {
        buffer.set(piece);
        await writer.write(buffer.subarray(0, piece.length));
      }
      await writer.close();
      assertBytes(await through(decrypt(), new Uint8Array(await result)), plaintext);
    });

    test('each result owns its buffer', async () => {
      for await (const part of new Blob([data.subarray(0, MiB)]).stream().pipeThrough(encrypt())) {
        assert.ok(part.buffer instanceof ArrayBuffer && part.buffer.byteLength === part.length);
      }
    });

    test('an aborted input is an error, and gets no final chunk', async () => {
      const { readable, writable } = encrypt();
      const reason = new Error('the source broke');
      const result = assert.rejects(readable.pipeTo(new WritableStream()), reason);
      const writer = writable.getWriter();
      await writer.write(plaintext);
      await writer.abort(reason);
      await result;
    });

    test('a chunk that is not bytes, or is detached while in use, is an error', async () => {
      const wrongType = { name: 'TypeError', code: 'ERR_INVALID_ARGUMENT' };
      await assert.rejects(through(encrypt(), ['text']), wrongType);
      await assert.rejects(through(decrypt(), [file.subarray(0, 200), 5]), wrongType);

      const { readable, writable } = encrypt();
      // It keeps its length, as it can in optimised code in Node 20.
      const piece = Object.defineProperty(data.slice(0, MiB), 'length', { value: MiB });
      const writing = writable.getWriter().write(piece);
      const detach = () => 0 in piece && structuredClone(0, { transfer: [piece.buffer] });
      const reading = readable.pipeTo(new WritableStream({ write: detach }));
      const detached = { code: 'ERR_BUFFER_DETACHED' };
      await Promise.all([assert.rejects(writing, detached), assert.rejects(reading, detached)]);
    });
  });
}

test('a context binds the message, as a string or as its UTF-8', async () => {
  const file = await through(encryptStream(key, { context: 'größe' }), text('abc'));
  assertBytes(await through(decryptStream(key, { context: text('größe') }), file), text('abc'));
  for (const options of [undefined, { context: 'grösse' }]) {
    await assert.rejects(through(decryptStream(key, options), file), /key or context does not/);
  }
});

test('wrong arguments are refused at the call', () => {
  const code = 'ERR_INVALID_ARGUMENT';
  for (const stream of [encryptStream, decryptStream]) {
    assert.throws(() => stream('a passphrase'), { code, name: 'TypeError' });
    assert.throws(() => stream(new Uint8Array(24)), { code, message: /16 or 32 bytes, got 24/ });
    for (const options of [{ aad: key }, { context: 5 }, { context: '\ud800' }, key, 'context']) {
      assert.throws(() => stream(key, options), { code });
    }
  }
});

test('each format says so when it is given the other', async () => {
  for (const armor of [false, true]) {
    const file = await through(ageEncryptStream('a', { workFactor: 1, armor }), key);
    await assert.rejects(through(decryptStream(key), file), { code: 'ERR_FORMAT', message: /age/ });
  }
  const file = await through(encryptStream(key), key);
  await assert.rejects(through(ageDecryptStream('a'), file), { code: 'ERR_FORMAT' });
});
