// What a call of a format leaves behind when it ends before its message does.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded, withBitFlipped } from '../../support/bytes.js';
import { scratch } from '../../support/command.js';
import { findResidue } from '../wiping/residue.js';

const age = await import('fleetcipher/age');
const { decryptFile, encryptFile } = await import('fleetcipher/file');
const { createEncryptor, encryptBytes, openEncrypted } = await import('fleetcipher/stream');

/** What is left of a secret that `call` was given, and then refused with `code`. */
const residueOfRefusal = (call, code) =>
  findResidue(async (seed) => {
    const secret = seeded(seed).bytes(32);
    await assert.rejects(async () => call(secret), { code });
    return { own: [secret] };
  });

test('control: the key of a message that is dropped is found', async () => {
  const drop = (key) => assert.fail(`${createEncryptor(key)}`);
  assert.match((await residueOfRefusal(drop, 'ERR_ASSERTION')).join(), /temporary buffer of 32/);
});

test('a file that cannot be opened leaves no copy of the key or passphrase', async (t) => {
  const { path } = scratch(t, { in: 'data', out: 'taken' });
  for (const convert of [encryptFile, decryptFile]) {
    for (const name of ['key', 'passphrase']) {
      for (const [from, to, more, code] of [
        [path('missing'), path('new'), {}, 'ENOENT'],
        [path('in'), path('out'), {}, 'EEXIST'],
        ['', path('new'), {}, 'ERR_INVALID_ARGUMENT'],
        [path('in'), path('new'), { signal: AbortSignal.abort({ code: 'STOP' }) }, 'STOP'],
      ]) {
        const call = (secret) => convert(from, to, { [name]: secret, ...more });
        assert.deepEqual(await residueOfRefusal(call, code), [], `${name}, ${code}`);
      }
    }
  }
});

test('a refused option leaves no copy of the passphrase', async () => {
  for (const call of [
    (secret) => age.ageEncrypt(secret, '', { workFactor: 0 }),
    (secret) => age.ageEncryptStream(secret, { armor: 'yes' }),
    (secret) => age.ageDecrypt(secret, '', { maxWorkFactor: 0 }),
    (secret) => age.ageDecryptStream(secret, { lenient: 'yes' }),
  ]) {
    assert.deepEqual(await residueOfRefusal(call, 'ERR_INVALID_ARGUMENT'), [], `${call}`);
  }
});

test('text that is encrypted leaves no copy of its bytes', async () => {
  const scenario = async (seed) => {
    const signal = AbortSignal.abort();
    await assert.rejects(age.ageEncrypt('passphrase', `${seed}`.repeat(100), { signal }));
    return {};
  };
  assert.deepEqual(await findResidue(scenario), []);
});

test('a range with a bad chunk leaves none of the good ones before it', async () => {
  const key = seeded('key').bytes(32);
  const files = [1, 2].map((seed) =>
    withBitFlipped(encryptBytes(key, seeded(seed).bytes(16384 + 50)), 8 * 16500),
  );
  const scenario = async (seed) => {
    const damaged = files[seed - 1];
    const intact = withBitFlipped(damaged, 8 * 16500);
    let bytes = intact;
    const read = (at, length) => bytes.subarray(at, at + length);
    const file = await openEncrypted(key, { size: bytes.length, read });
    bytes = damaged;
    await assert.rejects(file.read(0, file.size), { code: 'ERR_AUTHENTICATION' });
    file.destroy();
    return { known: [intact, damaged] };
  };
  assert.deepEqual(await findResidue(scenario), []);
});
