// Calls every algorithm of the addon, and searches the stacks after each call. It prints how many
// calls it made, and after which of them it found a secret.
//
//   node --single-threaded program.js ADDON [--brief]

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { farDown, randomBytesOnThreads, searchFor } from './search.js';

const [addon, isBrief] = process.argv.slice(2);
const { dlopen, getBuiltinModule } = process;
process.dlopen = (module) => dlopen(module, addon);
// The loader would inspect the file that it meant to open, which another processor's build lacks.
process.getBuiltinModule = undefined;
const { CIPHERS, library } = await import('../../../checks/support/ciphers.js');
const { engine, openMany, seal, open, sealMany } = await import('fleetcipher');
const [hash, kdf] = await Promise.all(['hash', 'kdf'].map(library));
assert.equal(engine().name, 'native');
process.getBuiltinModule = getBuiltinModule;

/** Each side of the length from which hashes are scrubbed deeper, and one that needs the pool. */
const LENGTHS = isBrief ? [1016] : [56, 1016, 1024, 20_000];
const POOL_LENGTH = 300_000;

const result = { calls: 0, main: [], pool: [] };
let drawn = 0;

/** New secrets for each call, so that one call's leak is not blamed on the next. */
function draw(keyLength, length) {
  const bytes = () => new Uint8Array(createHash('sha512').update(`${drawn++}`).digest());
  const [key, block] = [bytes().slice(0, keyLength), bytes()];
  const data = new Uint8Array(length);
  Buffer.from(data.buffer).fill(block);
  return { key, data, isOnStack: searchFor([key, block]) };
}

function check(name, isOnStack, work) {
  const value = farDown(work);
  result.calls++;
  if (isOnStack()) result.main.push(name);
  return value;
}

async function checkAsync(name, isOnStack, work) {
  const before = randomBytesOnThreads();
  const value = await farDown(work);
  result.calls++;
  if (isOnStack()) result.main.push(name);
  if ([...randomBytesOnThreads()].some((bytes) => !before.has(bytes))) result.pool.push(name);
  return value;
}

function forge(sealed) {
  sealed[sealed.length - 1] ^= 1;
  return sealed;
}

// This starts the pool's threads.
await hash.hashAsync(hash.sha256, new Uint8Array(POOL_LENGTH));

for (const { name, keyLength, nonceLength, isAuthenticated, create } of CIPHERS) {
  const nonce = new Uint8Array(nonceLength);
  for (const length of LENGTHS) {
    const { key, data, isOnStack } = draw(keyLength, length);
    const cipher = () => create(key, nonce);
    const sealed = check(`${name} encrypts ${length}`, isOnStack, () => cipher().encrypt(data));
    if (!cipher().decrypt) continue;
    check(`${name} decrypts ${length}`, isOnStack, () => cipher().decrypt(sealed));
    if (!isAuthenticated) continue;
    check(`${name} refuses ${length}`, isOnStack, () =>
      assert.throws(() => cipher().decrypt(forge(sealed))),
    );
  }

  const { key, data, isOnStack } = draw(keyLength, POOL_LENGTH);
  const cipher = () => create(key, nonce);
  // Their passes over a long message are slow, and use no kernel of their own.
  if (!cipher().encryptAsync || /kw|cfb8/.test(name)) continue;
  if (isBrief && !/^(xchacha20poly1305|gcm)$/.test(name)) continue;
  const sealed = await checkAsync(`${name} encrypts`, isOnStack, () => cipher().encryptAsync(data));
  await checkAsync(`${name} decrypts`, isOnStack, () => cipher().decryptAsync(sealed));
  if (!isAuthenticated) continue;
  await checkAsync(`${name} refuses`, isOnStack, () =>
    assert.rejects(cipher().decryptAsync(forge(sealed))),
  );
}

for (const name of ['sha1', 'sha224', 'sha256', 'sha384', 'sha512', 'blake2b']) {
  for (const length of LENGTHS) {
    const { data, isOnStack } = draw(0, length);
    check(`${name} hashes ${length}`, isOnStack, () => hash[name](data));
  }
}

{
  const { key, data, isOnStack } = draw(32, 100);
  const sealed = check('seal', isOnStack, () => seal(key, data));
  check('open', isOnStack, () => open(key, sealed));
  const many = check('sealMany', isOnStack, () => sealMany(key, new Array(40).fill(data)));
  check('openMany', isOnStack, () => openMany(key, many));
  forge(many[7]);
  check('openMany refuses', isOnStack, () => assert.throws(() => openMany(key, many)));
}

{
  const { encryptStream } = await library('stream');
  const { key, data, isOnStack } = draw(32, POOL_LENGTH);
  await checkAsync('chunks', isOnStack, () =>
    ReadableStream.from([data]).pipeThrough(encryptStream(key)).pipeTo(new WritableStream()),
  );
}

const salt = new Uint8Array(16);
const DERIVATIONS = {
  pbkdf2: (password) => [hash.sha512, password, salt, { c: 3000, dkLen: 64 }],
  scrypt: (password) => [password, salt, { N: 1024, r: 8, p: 2, dkLen: 64 }],
  argon2id: (password) => [password, salt, { t: 1, m: 4096, p: 2, dkLen: 64 }],
};
for (const [name, argumentsFor] of Object.entries(DERIVATIONS)) {
  const [one, other] = [draw(64, 0), draw(64, 0)];
  check(name, one.isOnStack, () => kdf[name](...argumentsFor(one.key)));
  const derive = () => kdf[`${name}Async`](...argumentsFor(other.key));
  // The second time it is the derived key that is looked for.
  await checkAsync(
    `${name}'s key`,
    searchFor([await checkAsync(name, other.isOnStack, derive)]),
    derive,
  );
}

console.log(JSON.stringify(result));
