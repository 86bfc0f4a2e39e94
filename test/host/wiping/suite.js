// No secret stays behind in an engine's memory, nor in a buffer that the library made and dropped.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded, withBitFlipped } from '../../support/bytes.js';
import { findResidue, lastingMemory } from './residue.js';

/** Through the frame, past the addon's limit for copying, and past the window. */
const LENGTHS = [72, 2600, 66_600];
/** The least for which every asynchronous call of the native engine goes to the pool. */
const POOL_LENGTH = 2 ** 17;
/** These take a block cipher call for each byte, or six for each half block. */
const SLOW = ['cfb8', 'aeskw', 'aeskwp'];

/** SIV counts from its tag with two bits cleared, which is as public as the tag. */
const withSivCounter = (sealed) => [
  sealed,
  sealed.slice(0, 16).map((byte, i) => (i === 8 || i === 12 ? byte & 0x7f : byte)),
];

async function through(transform, pieces, output = []) {
  for await (const piece of ReadableStream.from(pieces).pipeThrough(transform)) output.push(piece);
  return output;
}

export async function testWiping(engineName) {
  process.env.FLEETCIPHER_ENGINE = engineName;
  // What the allocator left in a result that was never filled would pass for a secret of ours.
  Buffer.allocUnsafeSlow = (length) => Buffer.from(new ArrayBuffer(length));
  const { CIPHERS, library } = await import('../../../checks/support/ciphers.js');
  const { engine, seal, open, sealMany, openMany } = await import('fleetcipher');
  const [aes, chacha, salsa, hash, kdf] = await Promise.all(
    ['aes', 'chacha', 'salsa', 'hash', 'kdf'].map(library),
  );
  // All before the first test, which would take the sources that Node reads for the library's buffers.
  const { poly1305 } = await library('_poly1305');
  const { ghash, polyval } = await library('_polyval');
  const { aegis256x2 } = await library('aegis');
  const utils = await library('utils');
  const [age, stream] = await Promise.all(['age', 'stream'].map(library));
  try {
    engine();
  } catch (error) {
    if (process.env.CI) throw error;
    return test(`wiping on ${engineName}`, { skip: error.message });
  }

  /** A key and a message that depend on the seed, and a nonce that does not. */
  function inputs({ keyLength, nonceLength }, seed, length) {
    const random = seeded(seed);
    const nonce = new Uint8Array(nonceLength).fill(0x4e);
    return { key: random.bytes(keyLength), nonce, data: random.bytes(length) };
  }

  // Sets up each family's frame or module.
  for (const entry of CIPHERS) {
    const { key, nonce, data } = inputs(entry, 0, 32);
    entry.create(key, nonce).encrypt(data);
  }

  sealMany(new Uint8Array(32).fill(1), Array(8).fill(new Uint8Array(1)));

  async function assertClean(scenario, what) {
    assert.deepEqual(await findResidue(scenario), [], what);
  }

  /** `work` gets the inputs, and returns what `findResidue` wants beside them. */
  const scenario = (entry, length, work) => async (seed) => {
    const given = inputs(entry, seed, length);
    const { own = [], known = [] } = (await work(given)) ?? {};
    return { own: [given.key, given.data, ...own], known };
  };

  test('the memory of the engine is in view, and a residue in it is found', async () => {
    const memories = lastingMemory().filter(({ bytes }) => bytes.length >= 70_656);
    assert.equal(
      memories.some(({ isWasm }) => isWasm),
      engineName === 'wasm',
    );
    assert.ok(memories.length > 0);
    for (const { bytes } of memories) {
      // The low end of a module's memory is its stack.
      const leak = scenario(CIPHERS[0], 72, ({ key }) => {
        bytes.set(
          key.subarray(0, 4).map((byte) => ~byte),
          200,
        );
      });
      assert.match((await findResidue(leak)).join(), /bytes 200 to 204 of a lasting buffer/);
      bytes.fill(0, 200, 204);
    }
  });

  test('a key that is not destroyed is found', async () => {
    const forgetful = scenario(CIPHERS[0], 0, ({ key }) => {
      chacha.chacha20poly1305.withKey(key);
    });
    assert.match((await findResidue(forgetful)).join(), /temporary buffer/);
  });

  for (const entry of CIPHERS) {
    const { name, create, exported, isAuthenticated } = entry;
    const lengths = SLOW.includes(name) ? LENGTHS.slice(0, 2) : LENGTHS;
    const asyncLength =
      engineName === 'native' && !SLOW.includes(name) ? POOL_LENGTH : lengths.at(-1);
    const probe = create(...Object.values(inputs(entry, 0, 0)));

    for (const suffix of probe.encryptAsync ? ['', 'Async'] : ['']) {
      const [encrypt, decrypt] = [`encrypt${suffix}`, `decrypt${suffix}`];
      const steps = {
        [encrypt]: () => ({}),
        ...(probe.decrypt && {
          [decrypt]: async (cipher, sealed) => ({ own: [await cipher[decrypt](sealed)] }),
        }),
        ...(isAuthenticated && {
          [`a failed ${decrypt}`]: async (cipher, sealed) => {
            const forged = withBitFlipped(sealed, 0);
            await assert.rejects(async () => cipher[decrypt](forged), {
              code: 'ERR_AUTHENTICATION',
            });
            return { known: [forged] };
          },
        }),
      };
      test(`${name} leaves nothing behind${suffix && ' when asynchronous'}`, async () => {
        for (const length of suffix ? [asyncLength] : lengths) {
          for (const [what, then] of Object.entries(steps)) {
            const run = scenario(entry, length, async ({ key, nonce, data }) => {
              const sealed = await create(key, nonce)[encrypt](data);
              const { own, known = [] } = await then(create(key, nonce), sealed);
              return { own, known: [sealed, ...known].flatMap(withSivCounter) };
            });
            await assertClean(run, `${what} of ${length} bytes`);
          }
        }
      });
    }

    if (exported.withKey) {
      test(`${name}.withKey leaves nothing once destroyed`, () =>
        assertClean(
          scenario(entry, 2600, ({ key, nonce, data }) => {
            const keyed = exported.withKey(key);
            const sealed = keyed.encrypt(nonce, data);
            const opened = keyed.decrypt(nonce, sealed);
            const output = new Uint8Array(1);
            assert.throws(() => keyed.encrypt(nonce, data, { output }), {
              code: 'ERR_INVALID_ARGUMENT',
            });
            keyed.destroy();
            return { own: [opened], known: [sealed] };
          }),
        ));
    }
  }

  /** Objects that hold secrets until they are told to drop them, and calls with shapes of their own. */
  const words = (bytes) => new Uint32Array(bytes.buffer);
  const subkey = (derive, key, nonce) => {
    const output = new Uint8Array(32);
    derive(words(nonce), words(key), words(nonce), words(output));
    return [output];
  };
  const using = (object, use, end = 'destroy') => {
    const result = use(object);
    object[end]();
    return result instanceof Uint8Array ? [result] : [];
  };
  const xor = (stream, data) => using(stream, () => stream.xor(data));
  const update = (mac, data) => using(mac, () => mac.update(data));
  const digest = (mac, data) => [mac.update(data).digest()];
  const draw = (generator) => using(generator, () => generator.randomBytes(100), 'clean');
  const half = (key) => key.subarray(0, 16);
  /** Enough for several crossings. */
  const pieces = (data) => Array.from({ length: 90 }, (_, i) => data.subarray(0, 400 + 6 * i));
  const others = {
    chachaStream: ({ key, nonce, data }) => xor(chacha.chachaStream(key, nonce), data),
    salsaStream: ({ key, nonce, data }) => xor(salsa.salsaStream(key, nonce), data),
    ctrStream: ({ key, nonce, data }) => xor(aes.ctrStream(key, half(nonce)), data),
    rngChacha20: ({ key }) => draw(chacha.rngChacha20(key)),
    rngAesCtrDrbg256: ({ data }) => draw(aes.rngAesCtrDrbg256(data.subarray(0, 48))),
    'poly1305.create': ({ key, data }) => update(poly1305.create(key), data),
    'poly1305 digest': ({ key, data }) => digest(poly1305.create(key), data),
    'ghash.create': ({ key, data }) => update(ghash.create(half(key)), data),
    'polyval.create': ({ key, data }) => update(polyval.create(half(key)), data),
    'cmac.create': ({ key, data }) => update(aes.cmac.create(key), data),
    'cmac digest': ({ key, data }) => digest(aes.cmac.create(key), data),
    'sha512.create': ({ data }) => update(hash.sha512.create(), data),
    'hmac.create': ({ key, data }) => update(hash.hmac.create(hash.sha256, key), data),
    'blake2b.create': ({ key, data }) => update(hash.blake2b.create({ key }), data),
    'blake2b digest': ({ key, data }) => digest(hash.blake2b.create({ key, dkLen: 20 }), data),
    'hmac-blake2b at an odd offset': ({ key, data }) => [
      hash.hmac(hash.blake2b, key, data, new Uint8Array(65).subarray(1)),
    ],
    'hmac with a long key': ({ key, data }) => [hash.hmac(hash.sha256, data, key)],
    hchacha: ({ key, nonce }) => subkey(chacha.hchacha, key, nonce),
    hsalsa: ({ key, nonce }) => subkey(salsa.hsalsa, key, nonce),
    hex: ({ key, data }) => [key, data].map(utils.bytesToHex).map(utils.hexToBytes),
    base64: ({ key, data }) => [key, data].map(utils.bytesToBase64).map(utils.base64ToBytes),
    'base64 in lines': ({ data }) => [utils.base64ToBytes(`\n${utils.bytesToBase64(data)}\n`)],
    'hex and base64 that are refused': ({ data }) => {
      const refused = { code: 'ERR_INVALID_ARGUMENT' };
      assert.throws(() => utils.hexToBytes(`${utils.bytesToHex(data).repeat(17)}0g`), refused);
      assert.throws(() => utils.base64ToBytes(`${utils.bytesToBase64url(data)}?`), refused);
    },
    AEGISMAC: ({ key, data }) => [aegis256x2.mac(data, key, new Uint8Array(32))],
    hkdf: ({ key, nonce }) => [kdf.hkdf(hash.sha256, key, nonce, nonce, 100)],
    'hkdf with long info': ({ key, nonce }) => [
      kdf.hkdf(hash.sha256, key, nonce, new Uint8Array(99), 100),
    ],
    pbkdf2: ({ key, nonce }) => [kdf.pbkdf2(hash.sha256, key, nonce, { c: 2, dkLen: 40 })],
    scrypt: ({ key, nonce }) => [kdf.scrypt(key, nonce, { N: 16, r: 1, p: 1, dkLen: 32 })],
    argon2id: ({ key, nonce }) => [kdf.argon2id(key, nonce, { t: 1, m: 8, p: 1, dkLen: 32 })],
    'bad padding': ({ key, nonce, data }) => {
      const cbc = (options) => aes.cbc(key, half(nonce), options);
      data[63] = 0;
      const sealed = cbc({ disablePadding: true }).encrypt(data.subarray(0, 64));
      assert.throws(() => cbc().decrypt(sealed), { code: 'ERR_PADDING' });
      return { known: [sealed] };
    },
    'a padded message whose output is too short': ({ key, nonce, data }) => {
      const sealed = aes.cbc(key, half(nonce)).encrypt(data);
      const decrypt = () => aes.cbc(key, half(nonce)).decrypt(sealed, new Uint8Array(1));
      assert.throws(decrypt, { code: 'ERR_INVALID_ARGUMENT' });
      return { known: [sealed] };
    },
    'a padded message that is aborted': async ({ key, nonce, data }) => {
      const long = new Uint8Array(3 * data.length).map((_, i) => data[i % data.length]);
      const sealed = aes.cbc(key, half(nonce)).encrypt(long);
      const options = { signal: AbortSignal.abort() };
      const { encryptAsync, decryptAsync } = aes.cbc(key, half(nonce));
      await assert.rejects(encryptAsync(long, null, options), { name: 'AbortError' });
      await assert.rejects(decryptAsync(sealed, null, options), { name: 'AbortError' });
      const short = aes.cbc(key, half(nonce)).encryptAsync(data, null, options);
      await assert.rejects(short, { name: 'AbortError' });
      long.fill(0);
      return { known: [sealed] };
    },
    'a padded message that is aborted while it runs': async ({ key, nonce, data }) => {
      const long = new Uint8Array(300 * data.length).map((_, i) => data[i % data.length]);
      const sealed = aes.cbc(key, half(nonce)).encrypt(long);
      for (const [method, input] of Object.entries({ encryptAsync: long, decryptAsync: sealed })) {
        const controller = new AbortController();
        const running = aes
          .cbc(key, half(nonce))
          [method](input, null, { signal: controller.signal });
        controller.abort();
        await assert.rejects(running, { name: 'AbortError' });
      }
      // The pool wipes an aborted call in turns, once its threads have let go.
      for (let i = 0; i < 5; i++) (await aes.cbc(key, half(nonce)).decryptAsync(sealed)).fill(0);
      for (let i = 0; i < 10; i++) await new Promise(setImmediate);
      long.fill(0);
      return { known: [sealed] };
    },
    'an output that overwrites its key': ({ key, nonce, data }) => ({
      known: [aes.ctr(key, half(nonce)).encrypt(data.subarray(0, 32), key)],
    }),
    sealMany: ({ key, data }) => ({ known: sealMany(key, pieces(data)) }),
    openMany: ({ key, data }) => {
      const sealed = sealMany(key, pieces(data));
      return { own: openMany(key, sealed), known: sealed };
    },
    'a failed openMany': ({ key, data }) => {
      const sealed = sealMany(key, pieces(data));
      sealed.at(-2)[30] ^= 1;
      assert.throws(() => openMany(key, sealed), { code: 'ERR_AUTHENTICATION' });
      return { known: sealed };
    },
    'a failed open': ({ key, data }) => {
      const sealed = seal(key, data);
      sealed[30] ^= 1;
      assert.throws(() => open(key, sealed), { code: 'ERR_AUTHENTICATION' });
      return { known: [sealed] };
    },
    seal: ({ key, data }) => ({ known: [seal(key, data)] }),
    'seal and open': ({ key, data }) => {
      const sealed = seal(key, data);
      return { own: [open(key, sealed)], known: [sealed] };
    },
  };
  for (const [name, work] of Object.entries(others)) {
    const run = scenario({ keyLength: 32, nonceLength: 24 }, 1001, async (given) => {
      const result = await work(given);
      return Array.isArray(result) ? { own: result } : result;
    });
    test(`${name} leaves nothing behind`, () => assertClean(run));
  }

  // The pool splits both lengths, and the longer has its snapshot in the result.
  for (const length of engineName === 'native' ? [300_000, 2_200_000] : [66_600]) {
    const run = scenario(
      { keyLength: 32, nonceLength: 12 },
      length,
      async ({ key, nonce, data }) => {
        const cipher = () => aes.gcm(key, nonce);
        const [sealed, opened] = [new Uint8Array(length + 16), new Uint8Array(length)];
        await cipher().encryptAsync(data, sealed);
        await cipher().decryptAsync(sealed, opened);
        const [again, digest] = [
          await cipher().encryptAsync(data),
          await hash.hashAsync(hash.sha256, data),
        ];
        const forged = withBitFlipped(sealed, 0);
        for (const output of [undefined, opened]) {
          await assert.rejects(cipher().decryptAsync(forged, output), {
            code: 'ERR_AUTHENTICATION',
          });
        }
        return { own: [opened, digest], known: [sealed, again, forged] };
      },
    );
    test(`snapshots of ${length} bytes are wiped, with and without an output`, () =>
      assertClean(run));
  }

  const formats = {
    Cobblestone: [stream.encryptStream, stream.decryptStream],
    age: [(key) => age.ageEncryptStream(key, { workFactor: 1 }), age.ageDecryptStream],
  };
  for (const [name, [encrypting, decrypting]] of Object.entries(formats)) {
    const run = scenario({ keyLength: 32, nonceLength: 0 }, 70_000, async ({ key, data }) => {
      const sealed = await through(encrypting(key), [data]);
      const own = await through(decrypting(key), sealed);
      const cut = [...sealed.slice(0, -1), sealed.at(-1).subarray(0, -1)];
      await assert.rejects(through(decrypting(key), cut, own), { code: 'ERR_AUTHENTICATION' });
      const words = Buffer.from(sealed[0]).toString('latin1', 0, 150).split(/\s/);
      return { own, known: [...sealed, ...words.map((word) => Buffer.from(word, 'base64'))] };
    });
    test(`${name} streams leave nothing behind, whole or damaged`, async () => {
      assert.deepEqual(await findResidue(run), []);
    });
  }
}
