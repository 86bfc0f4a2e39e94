// Runs the tables of docs/migrating.md as they are written: both sides of a row must agree.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { sha1, sha256 } from 'fleetcipher/hash';
import { pbkdf2 } from 'fleetcipher/kdf';
import { secretbox } from 'fleetcipher/salsa';
import { equalBytes } from 'fleetcipher/utils';
import { load } from '../../oracles/index.js';
import { hex, seeded, text, toHex } from '../../support/bytes.js';

const { default: CryptoJS } = await load('crypto-js');
const { default: nacl } = await load('tweetnacl');
const { default: sodium } = await load('libsodium-wrappers-sumo');
await sodium.ready;

const page = readFileSync(new URL('../../../docs/migrating.md', import.meta.url), 'utf8');

/** The code in the three cells of each row that has a call of ours. */
function rowsUnder(heading) {
  const section = page.split('\n## ').find((part) => part.startsWith(heading));
  const rows = [...section.matchAll(/^\| `(.+?)`.*?\| `(.+?)` *\| `(.+?)` *\|$/gm)];
  assert.ok(rows.length >= 5, heading);
  return rows.map((row) => row.slice(1));
}

const AsyncFunction = (async () => {}).constructor;
const evaluate = (code, scope) => AsyncFunction('scope', `with (scope) return ${code}`)(scope);

async function ours(code, subpath, values) {
  const names = ['utils', 'hash', subpath];
  const modules = await Promise.all(names.map((name) => import(`fleetcipher/${name}`)));
  return evaluate(code, Object.assign({}, ...modules, values));
}

const plain = (result) => (result?.words ? hex(result.toString()) : result);

function testTable(heading, values, theirValues) {
  for (const [theirs, code, subpath] of rowsUnder(heading)) {
    test(`${theirs} is ${code}`, async () => {
      const expected = plain(await evaluate(theirs, { ...values, ...theirValues }));
      assert.ok(expected === true || expected.length > 0);
      assert.deepEqual(await ours(code, subpath, values), expected);
    });
  }
}

const random = seeded('migrating');
const [key, iv, salt, nonce, aad, data] = [32, 16, 16, 24, 9, 100].map(random.bytes);
const [password, note] = ['pässword', 'Grüße aus Besançon, and some more'];
const words = (bytes) => CryptoJS.enc.Hex.parse(toHex(bytes));

testTable(
  'From crypto-js',
  {
    ...{ key, iv, salt, password, text: note, iterations: 10 },
    stored: CryptoJS.AES.encrypt(note, password).toString(),
    base64: CryptoJS.AES.encrypt(note, words(key), { iv: words(iv) }).toString(),
  },
  { CryptoJS, key: words(key), iv: words(iv), salt: words(salt) },
);

test("crypto-js's PBKDF2 has the defaults that the manual gives", () => {
  assert.equal(CryptoJS.algo.PBKDF2.cfg.iterations, 250_000);
  const derived = (options) =>
    plain(CryptoJS.PBKDF2(password, 'salt', { iterations: 1, ...options }));
  assert.deepEqual(derived({}), pbkdf2(sha256, password, 'salt', { c: 1, dkLen: 16 }));
  const old = derived({ hasher: CryptoJS.algo.SHA1 });
  assert.deepEqual(old, pbkdf2(sha1, password, 'salt', { c: 1, dkLen: 16 }));
});

for (const [flags, code, subpath] of rowsUnder('From `openssl enc`')) {
  test(`openssl enc ${flags} is read by ${code}`, async () => {
    const args = flags.replace('KEY', toHex(key)).replace('IV', toHex(iv)).split(' ');
    if (!args.includes('-K')) args.push('-pass', `pass:${password}`);
    const made = execFileSync('openssl', ['enc', ...args], { input: note, stdio: 'pipe' });
    assert.deepEqual(await ours(code, subpath, { password, key, iv, data: made }), text(note));
  });
}

const box = nacl.secretbox(data, nonce, key);

testTable(
  'From libsodium',
  {
    ...{ key, salt, nonce, aad, data, box, password, opslimit: 2, memlimit: 2 ** 20 },
    ...{ nonce8: random.bytes(8), nonce12: random.bytes(12), nonce32: random.bytes(32) },
    ...{ id: 258, id16: hex('0201'.padEnd(32, '0')) },
    ...{ context: 'invoices', context16: text('invoices'.padEnd(16, '\0')) },
    stored: sodium.crypto_pwhash_str(password, 2, 2 ** 20),
  },
  sodium,
);

const { publicKey } = nacl.box.keyPair.fromSecretKey(random.bytes(32));
testTable('From tweetnacl', {
  ...{ nacl, key, nonce, data, box, publicKey },
  ...{ secretKey: random.bytes(32), a: key, b: key.slice() },
});

test('the differences from tweetnacl are as the manual says', () => {
  assert.equal(nacl.secretbox.open(data, nonce, key), null);
  assert.throws(() => secretbox(key, nonce).open(data), { code: 'ERR_AUTHENTICATION' });
  assert.deepEqual([nacl.verify(hex(''), hex('')), equalBytes(hex(''), hex(''))], [false, true]);
});
