// Derivations in a Web Worker. This runs in a page that has no special headers.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ageDecrypt, ageEncrypt } from 'fleetcipher/age';
import { sha224 } from 'fleetcipher/hash';
import * as exported from 'fleetcipher/kdf';
import { assertBytes } from '../../support/bytes.js';

const kdf = { ...exported };
const password = 'correct horse battery staple';
const salt = 'a grain of salt';
const COSTS = { m: 4096, t: 2 };
const ENDLESS = { m: 4096, t: 2 ** 30 };

/** Runs first in each Worker. With each reply, it says whether its memory holds the password. */
function spyInWorker(secret) {
  const { Instance } = WebAssembly;
  const post = postMessage.bind(globalThis);
  let held = [];
  addEventListener('message', ({ data }) => {
    if (data.request) held = [data.request];
  });
  WebAssembly.Instance = class extends Instance {
    constructor(module) {
      super(module);
      held.push(this.exports.memory);
    }
  };
  const holds = ({ buffer }) => new TextDecoder('latin1').decode(buffer).includes(secret);
  let isFirstFraction = true;
  globalThis.postMessage = (reply, transfer) => {
    const isEnd = typeof reply !== 'number';
    if (held.length > 0 && (isEnd || isFirstFraction)) {
      new BroadcastChannel('spy').postMessage({ isEnd, holdsSecret: held.some(holds) });
    }
    isFirstFraction = isEnd;
    post(reply, transfer);
  };
}

const seen = { started: 0, terminated: 0, instancesHere: 0, reports: [] };
new BroadcastChannel('spy').onmessage = ({ data }) => seen.reports.push(data);
globalThis.Blob = class extends Blob {
  constructor(parts, options) {
    super([`(${spyInWorker})('${password}');`, ...parts], options);
  }
};
globalThis.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    seen.started++;
  }
  terminate() {
    seen.terminated++;
    super.terminate();
  }
};
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module) {
    super(module);
    if (this.exports.advance) seen.instancesHere++;
  }
};

// On a loaded machine a Worker can be late, and then this thread would do the work.
const realSetTimeout = setTimeout;
globalThis.setTimeout = (call, delay) => realSetTimeout(call, delay > 1000 ? 60_000 : delay);

async function until(isSo) {
  while (!isSo()) await new Promise((resolve) => setTimeout(resolve, 10));
}

/** Gives the result of `call`, none of whose derivations may run on this thread. */
async function elsewhere(call) {
  const before = seen.instancesHere;
  const result = await call();
  assert.equal(seen.instancesHere, before);
  return result;
}

test('a short derivation starts no Worker', async () => {
  await kdf.argon2idAsync(password, salt, { m: 64, t: 1 });
  assert.deepEqual([seen.started, seen.instancesHere], [0, 1]);
});

test('each KDF gives the bytes of its synchronous call, with several under way', async () => {
  const calls = [
    ['argon2id', password, salt, { ...COSTS, p: 3, dkLen: 100, key: 'k', personalization: 'p' }],
    ['argon2i', '', salt, COSTS],
    ['argon2d', password, salt, { ...COSTS, version: 0x10 }],
    ['scrypt', password, salt, { N: 2048, r: 8, p: 2 }],
    ['pbkdf2', sha224, password, salt, { c: 5000 }],
  ];
  const start = ([name, ...args]) => kdf[`${name}Async`](...args);
  const keys = await elsewhere(() => Promise.all(calls.map(start)));
  for (const [i, [name, ...args]] of calls.entries()) assertBytes(keys[i], kdf[name](...args));
});

test("age's scrypt runs there too", async () => {
  const file = await elsewhere(() => ageEncrypt(password, 'text', { workFactor: 12 }));
  assertBytes(await elsewhere(() => ageDecrypt(password, file)), new TextEncoder().encode('text'));
});

test('progress rises to 1, and an error in the callback ends the work', async () => {
  const fractions = [];
  const onProgress = (fraction) => fractions.push(fraction);
  await elsewhere(() => kdf.argon2idAsync(password, salt, { m: 4096, t: 8, onProgress }));
  assert.ok(fractions.length > 2 && fractions.at(-1) === 1);
  assert.ok(fractions.every((fraction, i) => i === 0 || fraction > fractions[i - 1]));

  const error = new Error('enough');
  let calls = 0;
  const options = { m: 4096, t: 2000, onProgress: () => calls++ || assert.fail(error) };
  await assert.rejects(kdf.argon2idAsync(password, salt, options), (it) => it === error);
  await elsewhere(() => kdf.argon2idAsync(password, salt, COSTS));
  assert.equal(calls, 1);
});

test('an abort ends work that is running or waiting, and frees its Worker', async () => {
  const controller = new AbortController();
  const options = { ...ENDLESS, signal: controller.signal, onProgress() {} };
  const before = seen.reports.length;
  const calls = Array.from({ length: 6 }, () => kdf.argon2idAsync(password, salt, options));
  await until(() => seen.reports.slice(before).some(({ isEnd }) => !isEnd));
  controller.abort();
  for (const call of calls) await assert.rejects(call, (it) => it === controller.signal.reason);
  const key = await elsewhere(() => kdf.argon2idAsync(password, salt, COSTS));
  assertBytes(key, kdf.argon2id(password, salt, COSTS));
});

test('memory that no thread can get is the error of the synchronous call', async () => {
  const options = { m: 2 ** 22 - 4, t: 1, maxmem: 2 ** 32 };
  assert.throws(() => kdf.argon2id(password, salt, options), { code: 'ERR_LIMIT' });
  await assert.rejects(kdf.argon2idAsync(password, salt, options), { code: 'ERR_LIMIT' });
});

test('idle Workers end, and no job has left the password in one', async () => {
  await until(() => seen.terminated === seen.started);
  const ends = seen.reports.filter(({ isEnd }) => isEnd);
  assert.ok(ends.length >= 12 && ends.every(({ holdsSecret }) => !holdsSecret));
  // The control: during a job it is there.
  assert.ok(seen.reports.some(({ holdsSecret }) => holdsSecret));
});
