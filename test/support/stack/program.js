// Calls every algorithm of the addon, and searches the stacks after each call. It prints how many
// calls it made, and after which of them it found a secret.
//
//   node --single-threaded --no-incremental-marking program.js ADDON [--brief]

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { farDown, randomBytesOnThreads, searchFor } from './search.js';

const [addon, isBrief] = process.argv.slice(2);
const { dlopen, getBuiltinModule } = process;
process.dlopen = (module) => {
  dlopen(module, addon);
  // What the library does after a crossing, such as allocating the result, could overwrite a leak.
  for (const [name, value] of Object.entries(module.exports)) {
    if (value instanceof Function)
      module.exports[name] = (...args) => farDown(() => value(...args));
  }
};
// The loader would inspect the file that it meant to open, which another processor's build lacks.
process.getBuiltinModule = undefined;
const { CIPHERS, library } = await import('../../../checks/support/ciphers.js');
const { engine, openMany, seal, open, sealMany } = await import('fleetcipher');
const [hash, kdf] = await Promise.all(['hash', 'kdf'].map(library));
assert.equal(engine().name, 'native');
process.getBuiltinModule = getBuiltinModule;

/** Each side of the length from which hashes are scrubbed deeper, and one that needs the pool. */
const LENGTHS = isBrief ? [1016] : [56, 2040, 2048, 20_000];
const POOL_LENGTH = 300_000;

const result = { calls: 0, main: [], pool: [] };
let drawn = 0;

/**
 * New secrets for each call, so that one call's leak is not blamed on the next. The pool must never
 * see the same secrets twice: a thread would leave the same bytes again, and none would look new.
 */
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

const POOL_WORK = {
  encrypts: (cipher, data) => cipher.encryptAsync(data),
  decrypts: (cipher, _, sealed) => cipher.decryptAsync(sealed),
  refuses: (cipher, _, sealed) => assert.rejects(cipher.decryptAsync(forge(sealed))),
};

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

  const { encryptAsync } = create(new Uint8Array(keyLength), nonce);
  // Their passes over a long message are slow, and use no kernel of their own.
  if (!encryptAsync || /kw|cfb8/.test(name)) continue;
  if (isBrief && !/^(xchacha20poly1305|gcm)$/.test(name)) continue;
  for (const [verb, work] of Object.entries(POOL_WORK)) {
    if (verb === 'refuses' && !isAuthenticated) continue;
    const { key, data, isOnStack } = draw(keyLength, POOL_LENGTH);
    const sealed = create(key, nonce).encrypt(data);
    await checkAsync(`${name} ${verb}`, isOnStack, () => work(create(key, nonce), data, sealed));
  }
}

for (const name of ['sha1', 'sha224', 'sha256', 'sha384', 'sha512', 'blake2b']) {
  for (const length of LENGTHS) {
    const { data, isOnStack } = draw(0, length);
    check(`${name} hashes ${length}`, isOnStack, () => hash[name](data));
  }
}

{
  const utils = await library('utils');
  const { data, isOnStack } = draw(0, 1000);
  const hex = check('bytesToHex', isOnStack, () => utils.bytesToHex(data));
  check('hexToBytes', isOnStack, () => utils.hexToBytes(hex));
  const base64 = check('bytesToBase64', isOnStack, () => utils.bytesToBase64(data));
  check('base64ToBytes', isOnStack, () => utils.base64ToBytes(base64));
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

{
  // A format may derive its nonces from its key.
  const { key: nonce, isOnStack } = draw(32, 0);
  const { aegis256 } = await library('aegis');
  await checkAsync("a job's nonce", isOnStack, () =>
    aegis256(new Uint8Array(32), nonce).encryptAsync(new Uint8Array(POOL_LENGTH)),
  );
}

const salt = new Uint8Array(16);
const DERIVATIONS = {
  pbkdf2: (password) => [hash.sha512, password, salt, { c: 3000, dkLen: 64 }],
  scrypt: (password) => [password, salt, { N: 1024, r: 8, p: 2, dkLen: 64 }],
  argon2id: (password) => [password, salt, { t: 1, m: 4096, p: 2, dkLen: 64 }],
};
for (const [name, argumentsFor] of Object.entries(DERIVATIONS)) {
  for (const [call, checkCall] of Object.entries({ [name]: check, [`${name}Async`]: checkAsync })) {
    const { key: password } = draw(64, 0);
    const derived = kdf[name](...argumentsFor(password));
    await checkCall(call, searchFor([password, derived]), () =>
      kdf[call](...argumentsFor(password)),
    );
  }
}

console.log(JSON.stringify(result));
