// However a message in pieces ends, neither its key nor its data stays behind.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { concat, seeded } from '../../support/bytes.js';
import { findResidue } from '../wiping/residue.js';

export async function testWiping(engineName) {
  process.env.FLEETCIPHER_ENGINE = engineName;
  const { engine } = await import('fleetcipher');
  const { encryptor, unverifiedDecryptor } = await import('fleetcipher/incremental');
  const { ONE_PASS } = await import('../../support/incremental.js');
  try {
    engine();
  } catch (error) {
    if (process.env.CI) throw error;
    return test(`wiping on ${engineName}`, { skip: error.message });
  }

  const cut = (bytes) => [bytes.subarray(0, 5), bytes.subarray(5, 2600), bytes.subarray(2600)];

  /** Encrypts, decrypts, and leaves the decryptor to `end`. */
  const scenario = (entry, end) => (seed) => {
    const random = seeded(seed);
    const [key, data] = [random.bytes(entry.keyLengths[0]), random.bytes(2711)];
    const nonceLength = entry.nonceLengths.at(-1);
    const args = [entry.factory, key, nonceLength ? new Uint8Array(nonceLength) : null];
    const encrypting = encryptor(...args);
    const pieces = cut(data).map((piece) => encrypting.update(piece));
    const { ciphertext, tag } = encrypting.final();
    const sealed = concat(...pieces, ciphertext);
    const decrypting = unverifiedDecryptor(...args);
    const opened = cut(sealed).map((piece) => decrypting.update(piece));
    const own = [key, data, ...opened, ...(end(decrypting, tag) ?? [])];
    return { own, known: [sealed, ...pieces, ciphertext, ...(tag ? [tag] : [])] };
  };

  const ENDINGS = {
    final: (decrypting, tag) => [decrypting.final(tag)],
    destroy: (decrypting) => decrypting.destroy(),
    'a final that fails'(decrypting, tag) {
      if (!tag) return decrypting.destroy();
      assert.throws(() => decrypting.final(new Uint8Array(16)), { code: 'ERR_AUTHENTICATION' });
    },
  };

  for (const entry of ONE_PASS) {
    test(`${entry.name} in pieces leaves nothing behind`, async () => {
      for (const [name, end] of Object.entries(ENDINGS)) {
        assert.deepEqual(await findResidue(scenario(entry, end)), [], name);
      }
    });
  }

  test('control: a decryptor that is not ended is found', async () => {
    assert.match((await findResidue(scenario(ONE_PASS[0], () => []))).join(), /temporary buffer/);
  });
}
