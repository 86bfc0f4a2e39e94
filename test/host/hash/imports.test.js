import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { hmac, sha256 } from 'fleetcipher/hash';
import { assertBytes, text } from '../../support/bytes.js';

/** Whether importing a subpath reaches @noble/hashes, even in code that a bundler would drop. */
async function reachesNoble(subpath, options) {
  const { metafile } = await build({
    stdin: {
      contents: `export * from 'fleetcipher${subpath}'`,
      resolveDir: fileURLToPath(new URL('.', import.meta.url)),
    },
    bundle: true,
    format: 'esm',
    metafile: true,
    write: false,
    ...options,
  });
  return Object.keys(metafile.inputs).some((file) => file.includes('@noble/hashes'));
}

const CIPHERS = ['aegis', 'aes', 'chacha', 'ff1', 'salsa', 'utils', '_poly1305', '_polyval'];

test('no cipher imports @noble/hashes', async () => {
  for (const options of [{ platform: 'node' }, {}, { conditions: ['fleetcipher-pure'] }]) {
    for (const subpath of ['', ...CIPHERS.map((name) => `/${name}`)]) {
      assert.equal(await reachesNoble(subpath, options), false, `fleetcipher${subpath}`);
    }
    assert.equal(await reachesNoble('/hash', options), true);
  }
});

test('a hash from require works with functions from import, and the reverse', () => {
  const required = createRequire(import.meta.url)('fleetcipher/hash');
  const [key, data] = [text('key'), text('data')];
  assert.notEqual(required.sha256, sha256);
  assertBytes(hmac(required.sha256, key, data), hmac(sha256, key, data));
  assertBytes(required.hmac(sha256, key, data), hmac(sha256, key, data));
});
