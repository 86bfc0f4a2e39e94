import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { test } from 'node:test';
import adapter from 'fleetcipher/compat/node-crypto';
import { BUILDS } from '../../support/node-crypto/builds.js';
import { compareWithNode } from '../../support/node-crypto/differential.js';

const OUTCOMES = `update final setAAD getAuthTag setAuthTag setAutoPadding digest copy hash
  pbkdf2Sync scryptSync hkdfSync timingSafeEqual randomBytes
  createSecretKey export generateKeySync randomInt randomFillSync
  ERR_INVALID_ARG_TYPE ERR_INVALID_ARG_VALUE ERR_OUT_OF_RANGE ERR_UNKNOWN_ENCODING ERR_MISSING_ARGS
  ERR_CRYPTO_UNKNOWN_CIPHER ERR_CRYPTO_INVALID_KEYLEN ERR_CRYPTO_INVALID_IV
  ERR_CRYPTO_INVALID_AUTH_TAG ERR_CRYPTO_INVALID_STATE ERR_CRYPTO_INVALID_MESSAGELEN
  ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE ERR_CRYPTO_HASH_FINALIZED ERR_CRYPTO_INVALID_DIGEST
  ERR_CRYPTO_INVALID_SCRYPT_PARAMS ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH ERR_OSSL_BAD_DECRYPT
  ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH`
  .split(/\s+/)
  .concat('Unsupported state or unable to authenticate data')
  .concat('Trying to add data in unsupported state');

for (const [name, build] of BUILDS) {
  test(`the build ${name} gives the bytes, types and errors of node:crypto`, () => {
    const tally = compareWithNode(build, name, 6);
    assert.deepEqual(
      OUTCOMES.filter((outcome) => !tally.has(outcome)),
      [],
    );
  });
}

test('control: other bytes, another type and another code are each caught', () => {
  const FAULTS = {
    pbkdf2Sync: (...args) => adapter.pbkdf2Sync(...args).reverse(),
    hkdfSync: (...args) => Buffer.from(adapter.hkdfSync(...args)),
    timingSafeEqual: (a, b) => adapter.timingSafeEqual(a, a ?? b),
    randomBytes: (size) => adapter.randomBytes(Number(size)),
  };
  for (const [method, faulty] of Object.entries(FAULTS)) {
    const message = new RegExp(`after .*'${method}'`, 's');
    assert.throws(() => compareWithNode({ ...adapter, [method]: faulty }, 1, 5), { message });
  }
});

test("every name of Node's for these algorithms is there", () => {
  const CIPHERS =
    /^(id-)?aes-?\d+(-(gcm|ccm|(gcm-)?siv|cbc|ecb|ctr|cfb8?|ofb|xts|wrap|wrap-pad))?$|^chacha20/;
  const ciphers = crypto.getCiphers().map((name) => name.toLowerCase());
  const HASHES = /sha-?(1|224|256|384|512)|md5|blake2b/i;
  const hashes = crypto.getHashes().filter((it) => HASHES.test(it) && !/md5-sha1|192/.test(it));
  const missing = (names, listed) => names.filter((name) => !listed.includes(name));
  assert.deepEqual(
    missing(
      ciphers.filter((it) => CIPHERS.test(it)),
      adapter.getCiphers(),
    ),
    [],
  );
  assert.deepEqual(missing(hashes, adapter.getHashes()), []);
});
