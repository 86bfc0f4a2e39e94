// Compares with libaegis message by message, and checks that the digests which every engine must
// reproduce are those of its results. With WRITE_FIXTURES=1 it writes them instead.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { aegis, describeMessage, digest, messages } from '../../support/aegis.js';
import { assertBytes, hex, toHex } from '../../support/bytes.js';

const tools = process.env.FLEETCIPHER_TOOLS ?? join(homedir(), '.cache', 'fleetcipher');
const script = fileURLToPath(new URL('libaegis.py', import.meta.url));
const fixture = new URL('../../fixtures/aegis/libaegis.json', import.meta.url);

function libaegis(name, all) {
  const lines = all.map(({ key, nonce, aad, data, tagLength }) =>
    [...[key, nonce, aad, data].map(toHex), tagLength].join(),
  );
  const options = { input: lines.join('\n'), encoding: 'utf8', maxBuffer: 2 ** 26 };
  const output = execFileSync(join(tools, 'pyaegis/bin/python'), [script, name], options);
  return output
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map(hex));
}

for (const [name, cipher] of Object.entries(aegis)) {
  test(`${name} and its MAC agree with libaegis`, () => {
    const all = [...messages(name)];
    const results = libaegis(name, all);
    for (const [i, message] of all.entries()) {
      const { key, nonce, aad, data, tagLength } = message;
      const [sealed, mac] = results[i];
      const what = describeMessage(message);
      assertBytes(cipher(key, nonce, aad, { tagLength }).encrypt(data), sealed, what);
      assertBytes(cipher(key, nonce, aad, { tagLength }).decrypt(sealed), data, what);
      assertBytes(cipher.mac(data, key, nonce, { tagLength }), mac, what);
    }

    const recorded = JSON.parse(readFileSync(fixture, 'utf8'));
    if (process.env.WRITE_FIXTURES) {
      recorded[name] = digest(results.flat());
      writeFileSync(fixture, `${JSON.stringify(recorded, null, 2)}\n`);
    }
    assert.equal(recorded[name], digest(results.flat()));
  });
}
