// UTF-8 comes from @exodus/bytes. It must behave alike on every host, and stay out of other bundles.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { transformSync } from 'esbuild';
import { bundled } from '../../../scripts/support/sizes.js';
import { assertBytes, seeded, text } from '../../support/bytes.js';

const bundleOf = (names, subpath, isPure) =>
  bundled({ code: `export { ${names} } from 'fleetcipher${subpath}';`, isPure }, false);

const HOSTS = {
  'a host without TextEncoder and TextDecoder': {},
  "a test runner that lends another realm's": { TextEncoder, TextDecoder, Buffer },
};

for (const [host, globals] of Object.entries(HOSTS)) {
  test(`text converts on ${host}`, () => {
    const module = bundleOf('utf8ToBytes, bytesToUtf8', '/utils', true);
    const { code } = transformSync(module, { format: 'iife', globalName: 'utils' });
    const utils = runInNewContext(`${code}; utils`, { ...globals });
    for (const sample of ['', 'plain', '\ufeffa%41 é€😀\udc00']) {
      assertBytes(utils.utf8ToBytes(sample), text(sample));
      assert.equal(utils.utf8ToBytes(sample).buffer.byteLength, text(sample).length);
    }
    for (const bytes of [text('\ufeffé€😀'), seeded('utf8').bytes(3000)]) {
      assert.equal(utils.bytesToUtf8(bytes), new TextDecoder().decode(bytes));
    }
  });
}

test('only a program that makes or reads strings gets the package in its bundle', () => {
  const hasPackage = (...args) => /TextDecoder|exodus/.test(bundleOf(...args));
  for (const isPure of [true, false]) {
    assert.equal(hasPackage('concatBytes, equalBytes, managedNonce', '/utils', isPure), false);
    assert.equal(hasPackage('seal, open', '', isPure), false);
    assert.equal(hasPackage('gcm', '/aes', isPure), false);
    assert.equal(hasPackage('bytesToUtf8', '/utils', isPure), true);
  }
});
