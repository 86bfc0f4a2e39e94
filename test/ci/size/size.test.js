import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../../scripts/build/paths.js';
import { bundled, bundleSizes } from '../../../scripts/support/sizes.js';

for (const { name, value, floor } of bundleSizes()) {
  test(`the ${name} is at most ${floor} KB`, () => assert.ok(value <= floor, `${value} KB`));
}

const namesIn = (code) =>
  code.match(/(?<=^(?:export )?(?:function\*?|const|var|class) )\w+/gm) ?? [];

/** The source file of each top-level name that is declared only once. */
const homes = new Map();
for (const file of readdirSync(join(root, 'src'), { recursive: true })) {
  if (!file.endsWith('.ts')) continue;
  for (const name of new Set(namesIn(readFileSync(join(root, 'src', file), 'utf8')))) {
    homes.set(name, homes.has(name) ? undefined : file);
  }
}

/** Code that belongs to one algorithm, as opposed to the shared driver and checks. */
const ALGORITHMS = {
  chacha: /^portable\/arx\/chacha/,
  salsa: /^portable\/arx\/salsa/,
  poly1305: /^portable\/poly1305/,
  aes: /^portable\/aes\/schedule/,
  ghash: /^portable\/aes\/polyval/,
  aegis: /^portable\/aegis\//,
  ff1: /^modes\/ff1/,
  ccm: /^modes\/ccm/,
  xts: /^(modes|portable\/aes)\/xts/,
  wrap: /^modes\/key-wrap/,
  hash: /^portable\/(hash|kdf)/,
  text: /^portable\/text\//,
};

const IMPORTS = [
  ['', 'seal', ['chacha', 'poly1305']],
  ['/chacha', 'xchacha20poly1305', ['chacha', 'poly1305']],
  ['/chacha', 'chacha20', ['chacha']],
  ['/salsa', 'secretbox', ['salsa', 'poly1305']],
  ['/aes', 'gcm', ['aes', 'ghash']],
  ['/aes', 'ctr', ['aes']],
  ['/aes', 'xts', ['aes', 'xts']],
  ['/aegis', 'aegis128l', ['aegis']],
  ['/ff1', 'FF1', ['aes', 'ff1']],
  ['/utils', 'bytesToHex', ['text']],
];

for (const [subpath, name, expected] of IMPORTS) {
  test(`importing ${name} brings in [${expected}] and no other algorithm`, () => {
    const code = bundled({ code: `export { ${name} } from 'fleetcipher${subpath}';` }, false);
    const files = namesIn(code).map((it) => homes.get(it) ?? '');
    const found = Object.keys(ALGORITHMS).filter((it) =>
      files.some((file) => ALGORITHMS[it].test(file)),
    );
    assert.deepEqual(found, expected);
    assert.doesNotMatch(code, /noble\/hashes/);
    const modules = code.match(/"[^"\n]{2000,}"|'[^'\n]{2000,}'/g) ?? [];
    assert.equal(modules.length, 1, 'inlined WebAssembly modules');
  });
}

test("only verifyPassword brings in bcrypt and Django's hashers", () => {
  const partsOf = (name) => {
    const code = bundled({ code: `export { ${name} } from 'fleetcipher/password';` }, false);
    const longStrings = code.match(/"[^"\n]{2000,}"|'[^'\n]{2000,}'/g).length;
    return [longStrings, ...[/243f6a8885a308d3/, /\bbcrypt/i, /Django/].map((it) => it.test(code))];
  };
  // The modules of the KDFs and of base64.
  assert.deepEqual(partsOf('hashPassword'), [2, false, false, false]);
  // Also those of bcrypt and of the hashes, and the digits of pi.
  assert.deepEqual(partsOf('verifyPassword'), [5, true, true, true]);
});
