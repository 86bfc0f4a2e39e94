import assert from 'node:assert/strict';
import { pbkdf2Sync, scryptSync } from 'node:crypto';
import { describe, test } from 'node:test';
import { argon2id as nobleArgon2id } from '@noble/hashes/argon2.js';
import { engine } from 'fleetcipher';
import { sha256 } from 'fleetcipher/hash';
import { argon2id, argon2idAsync, pbkdf2, pbkdf2Async, scrypt, scryptAsync } from 'fleetcipher/kdf';
import { assertBytes, detachedBytes, hex, seeded, text, toHex } from '../../support/bytes.js';
import { HASHES, hashNamed, turnsDuring } from '../../support/hashes.js';
import { testVectors } from '../../support/vectors.js';

const WRONG_TYPE = { code: 'ERR_INVALID_ARGUMENT', name: 'TypeError' };
const WRONG_VALUE = { code: 'ERR_INVALID_ARGUMENT', name: 'RangeError' };
const LIMIT = { code: 'ERR_LIMIT' };

/** Work in slices begins with a pause, which alone counts for two turns. */
const IDLE_TURNS = engine().name === 'native' ? 0 : 2;

const random = seeded('password');
const [password, salt] = [random.bytes(11), random.bytes(16)];

test('known answers of RFC 7914, sections 11 and 12', () => {
  assert.equal(
    toHex(pbkdf2(sha256, 'passwd', 'salt', { c: 1, dkLen: 16 })),
    '55ac046e56e3089fec1691c22544b605',
  );
  assert.equal(
    toHex(scrypt('', '', { N: 16, r: 1, p: 1, dkLen: 16 })),
    '77d6576238657b203b19ca42c18a0497',
  );
});

// The slow cases are in test/ci/kdf.
testVectors('pbkdf2', ({ hash, password, salt, iterations, output, slow }) => {
  if (slow) return;
  const options = { c: iterations, dkLen: output.length / 2 };
  assertBytes(pbkdf2(hashNamed(hash), hex(password), hex(salt), options), hex(output));
});

testVectors('scrypt', ({ password, salt, N, r, p, output, slow }) => {
  if (!slow) assertBytes(scrypt(hex(password), hex(salt), { N, r, p, dkLen: 64 }), hex(output));
});

testVectors('argon2id', async (vector) => {
  const { iterations: t, memoryKiB: m, parallelism: p, version } = vector;
  const options = { t, m, p, version, key: hex(vector.secret), personalization: hex(vector.aad) };
  for (const derive of [argon2id, argon2idAsync]) {
    assertBytes(await derive(hex(vector.password), hex(vector.salt), options), hex(vector.output));
  }
});

test('PBKDF2 agrees with node:crypto for each hash', async () => {
  for (const [name, hash] of HASHES) {
    for (const dkLen of [1, hash.outputLen, hash.outputLen + 1, 200]) {
      const options = { c: 1 + random.below(20), dkLen };
      const inputs = [random.bytes(random.below(200)), random.bytes(random.below(200))];
      const expected = pbkdf2Sync(...inputs, options.c, dkLen, name);
      assertBytes(pbkdf2(hash, ...inputs, options), expected, name);
      assertBytes(await pbkdf2Async(hash, ...inputs, options), expected, name);
    }
  }
});

test('scrypt agrees with node:crypto', () => {
  for (let i = 0; i < 20; i++) {
    const costs = { N: 2 << random.below(7), r: 1 + random.below(9), p: 1 + random.below(4) };
    const dkLen = 1 + random.below(100);
    const expected = scryptSync(password, salt, dkLen, costs);
    assertBytes(scrypt(password, salt, { ...costs, dkLen }), expected, JSON.stringify(costs));
  }
});

const KDFS = {
  pbkdf2: {
    forms: [pbkdf2, pbkdf2Async].map((form) => form.bind(null, sha256)),
    oracle: (password, salt, { c, dkLen = 32 }) => pbkdf2Sync(password, salt, c, dkLen, 'sha256'),
    cheap: { c: 2 },
    costly: { c: 20_000 },
    wrong: [{ c: 0 }, { c: 1.5 }, { c: 2 ** 32 }, { dkLen: 0 }],
    excessive: [{ dkLen: 2 ** 29 }],
  },
  scrypt: {
    forms: [scrypt, scryptAsync],
    oracle: (password, salt, { dkLen = 32, ...costs }) => scryptSync(password, salt, dkLen, costs),
    cheap: { N: 4, r: 2, p: 1 },
    costly: { N: 8192, r: 8, p: 1 },
    wrong: [{ N: 0 }, { N: 1 }, { N: 24 }, { N: 2 ** 50 + 1 }, { r: 0 }, { p: 0 }, { dkLen: 0 }],
    excessive: [
      { N: 2 ** 21, r: 8 },
      { N: 2 ** 52 },
      { r: 2 ** 40 },
      { p: 2 ** 32 + 1 },
      { p: 2 ** 21 },
      { N: 2 ** 22, r: 8, maxmem: 2 ** 40 },
      { maxmem: 128 * 2 * 6 - 1 },
      { dkLen: 5000, maxmem: 4096 },
    ],
  },
  argon2id: {
    forms: [argon2id, argon2idAsync],
    oracle: nobleArgon2id,
    cheap: { t: 1, m: 8 },
    costly: { t: 2, m: 8192 },
    wrong: [{ t: 0 }, { m: 7 }, { p: 2 }, { p: 0 }, { version: 0x12 }, { dkLen: 3 }],
    excessive: [{ m: 2 ** 20 + 4 }, { m: 2 ** 22, maxmem: 2 ** 40 }, { maxmem: 8191 }],
  },
};

for (const [name, { forms, oracle, cheap, costly, wrong, excessive }] of Object.entries(KDFS)) {
  const [derive, deriveAsync] = forms;
  const refuses = async (args, error) => {
    assert.throws(() => derive(...args), error);
    await assert.rejects(deriveAsync(...args), error);
  };

  describe(name, () => {
    test('takes inputs and outputs on both sides of the size of a frame', async () => {
      const [long, room] = [random.bytes(70_000), 66496 - 16 - 32];
      for (const args of [
        [hex(''), salt, cheap],
        [long.subarray(0, room), salt, cheap],
        [long.subarray(0, room + 1), salt, cheap],
        [password, long, cheap],
        [password, salt, { ...cheap, dkLen: 60_000 }],
        [password, salt, { ...cheap, dkLen: 70_000 }],
      ]) {
        const expected = oracle(...args);
        for (const form of forms) assertBytes(await form(...args), expected);
      }
    });

    test('reads a string as UTF-8, and returns a key with a buffer of its own', () => {
      const key = derive('pässwörd \u{1f511}\ud800', 'ünï salt', cheap);
      assertBytes(key, oracle(text('pässwörd \u{1f511}\ufffd'), text('ünï salt'), cheap));
      assert.equal(Object.getPrototypeOf(key), Uint8Array.prototype);
      assert.equal(key.buffer.byteLength, 32);
    });

    test('the async form captures its inputs, and lets the event loop run', async () => {
      const inputs = [password.slice(), salt.slice()];
      const pending = deriveAsync(...inputs, { ...costly, asyncTick: 1 });
      assert.deepEqual(inputs, [password, salt]);
      for (const input of inputs) input.fill(0);
      assert.ok((await turnsDuring(pending)) > IDLE_TURNS);
      assertBytes(await pending, oracle(password, salt, costly));
    });

    test('many async calls at once each get their own key', async () => {
      const salts = Array.from({ length: 12 }, () => random.bytes(16));
      const keys = await Promise.all(salts.map((each) => deriveAsync(password, each, cheap)));
      for (const [i, key] of keys.entries()) assertBytes(key, oracle(password, salts[i], cheap));
    });

    test('rejects when it is aborted', async () => {
      const reason = new Error('stop');
      await refuses([password, salt, { ...cheap, signal: AbortSignal.abort(reason) }], reason);
      const controller = new AbortController();
      const pending = deriveAsync(password, salt, { ...costly, signal: controller.signal });
      controller.abort(reason);
      await assert.rejects(pending, reason);
    });

    test('refuses wrong arguments', async () => {
      for (const bad of [undefined, null, 5, [1], new Uint16Array(8)]) {
        await refuses([bad, salt, cheap], { ...WRONG_TYPE, message: /"password"/ });
        await refuses([password, bad, cheap], { ...WRONG_TYPE, message: /"salt"/ });
      }
      for (const bad of [5, 'options', salt]) await refuses([password, salt, bad], WRONG_TYPE);
      for (const option of [...Object.keys(cheap), 'dkLen', 'signal']) {
        await refuses([password, salt, { ...cheap, [option]: '8' }], WRONG_TYPE);
      }
      for (const bad of wrong) await refuses([password, salt, { ...cheap, ...bad }], WRONG_VALUE);
      await refuses([detachedBytes(8), salt, cheap], { code: 'ERR_BUFFER_DETACHED' });
    });

    test('refuses a cost past the limit', async () => {
      for (const cost of excessive) await refuses([password, salt, { ...cheap, ...cost }], LIMIT);
    });

    if (name === 'pbkdf2') return;

    test('reports progress up to 1, and passes on what the callback throws', async () => {
      for (const form of forms) {
        const seen = [];
        await form(password, salt, { ...costly, onProgress: (fraction) => seen.push(fraction) });
        assert.ok(seen.length > 1 && seen.every((each, i) => each > (seen[i - 1] ?? 0)), `${seen}`);
        assert.equal(seen.at(-1), 1);
      }
      const error = new RangeError('from the callback');
      const onProgress = () => {
        throw error;
      };
      await refuses([password, salt, { ...cheap, onProgress }], error);
      await refuses([password, salt, { ...cheap, onProgress: 1 }], WRONG_TYPE);
    });

    test('the callback can abort the work, or derive another key', async () => {
      const [reason, small] = [new Error('stop'), oracle(password, salt, cheap)];
      for (const form of forms) {
        const controller = new AbortController();
        const options = {
          ...costly,
          signal: controller.signal,
          onProgress: () => controller.abort(reason),
        };
        await assert.rejects(async () => form(password, salt, options), reason);
      }
      const onProgress = () => assertBytes(derive(password, salt, cheap), small);
      const costs = { ...cheap, ...(name === 'scrypt' ? { N: 4096 } : { m: 2048 }) };
      assertBytes(derive(password, salt, { ...costs, onProgress }), oracle(password, salt, costs));
    });
  });
}

test('a run of short loops lets the event loop run too', async () => {
  for (const start of [
    () => pbkdf2Async(sha256, password, salt, { c: 200, dkLen: 3200 }),
    () => scryptAsync(password, salt, { N: 64, r: 8, p: 100 }),
  ]) {
    assert.ok((await turnsDuring(start())) > IDLE_TURNS);
  }
});

test('scrypt gives the same key when its runs are side by side, whatever memory it may use', async () => {
  const costs = { N: 512, r: 4, p: 5 };
  for (const maxmem of [128 * 4 * (512 + 6), undefined]) {
    const key = await scryptAsync(password, salt, { ...costs, maxmem });
    assertBytes(key, scryptSync(password, salt, 32, costs));
  }
});

test('a cost of exactly maxmem is allowed', () => {
  assert.equal(scrypt(password, salt, { N: 4, r: 2, p: 1, maxmem: 128 * 2 * 6 }).length, 32);
  assert.equal(argon2id(password, salt, { t: 1, m: 11, maxmem: 8192 }).length, 32);
});

test('Argon2id refuses a salt under 8 bytes', () => {
  assert.throws(() => argon2id(password, '1234567', { m: 8 }), WRONG_VALUE);
});
