// What a caller can do to a call that is under way. Each must end in the right result or in a clear
// rejection. These use no test runner, so that Bun and Deno can run them too.

import assert from 'node:assert/strict';
import { open, openAsync, seal, sealAsync } from 'fleetcipher';
import { aegis256 } from 'fleetcipher/aegis';
import { ctr } from 'fleetcipher/aes';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { allocShared } from 'fleetcipher/utils';
import { assertBytes, seeded, withBitFlipped } from '../bytes.js';

const random = seeded('hazards');
const key = random.bytes(32);
const aad = random.bytes(40);

/** Data whose snapshot goes in a scratch buffer, and data whose snapshot goes in its result. */
const SHORT = 140_000;
const LONG = 2 ** 21 + 100_000;

export const nextPass = () => new Promise((resolve) => setImmediate(resolve));
const transfer = ({ buffer }) => new Uint8Array(structuredClone(buffer, { transfer: [buffer] }));
const isZero = (bytes) => Buffer.alloc(bytes.length).equals(bytes);
const DETACHED = { code: 'ERR_BUFFER_DETACHED' };

function resizable(bytes) {
  const buffer = new ArrayBuffer(bytes.length, { maxByteLength: bytes.length + 100 });
  const copy = new Uint8Array(buffer);
  copy.set(bytes);
  return copy;
}

function shared(bytes, length = bytes.length) {
  const copy = allocShared(length);
  copy.set(bytes);
  return copy;
}

const MESSAGES = [];
const CALLS = [];

/** Sets the ciphers that the checks are made on. */
export function useCiphers(...factories) {
  MESSAGES.length = CALLS.length = 0;
  for (const factory of factories) {
    for (const length of [SHORT, LONG]) {
      const nonce = random.bytes(factory.nonceLength);
      const plaintext = random.bytes(length);
      const cipher = () => factory(key, nonce, aad);
      const sealed = cipher().encrypt(plaintext);
      const message = { factory, nonce, cipher, length, plaintext, sealed };
      MESSAGES.push(message);
      CALLS.push(
        { ...message, method: 'encryptAsync', input: plaintext, expected: sealed },
        { ...message, method: 'decryptAsync', input: sealed, expected: plaintext },
      );
    }
  }
}

// One cipher checks its tag and then decrypts. The other makes plaintext before it can know.
useCiphers(chacha20poly1305, aegis256);

/** Calls `interfere` at once, or after some passes of the event loop unless `promise` settles. */
async function during(promise, passes, interfere) {
  let isSettled = false;
  const settled = Promise.allSettled([promise]).then(([outcome]) => {
    isSettled = true;
    return outcome;
  });
  for (let pass = 0; pass < passes && !isSettled; pass++) await nextPass();
  if (!isSettled) interfere();
  return settled;
}

export const hazards = {
  async 'the key, the nonce and the AAD may be wiped or transferred at once'() {
    for (const { factory, nonce, method, input, expected } of CALLS) {
      const own = [key, nonce, aad].map((bytes) => bytes.slice());
      const promise = factory(...own)[method](input);
      for (const bytes of own) transfer(bytes.fill(0));
      assertBytes(await promise, expected);
    }
  },

  async 'a call outlives destroy(), and a later one is refused'() {
    for (const { factory, nonce, method, input, expected } of CALLS) {
      const keyed = factory.withKey(key);
      const promise = keyed[method](nonce, input, { aad });
      keyed.destroy();
      assertBytes(await promise, expected);
      await assert.rejects(keyed[method](nonce, input, { aad }), { code: 'ERR_DESTROYED' });
    }
  },

  async 'data of any length may be wiped, transferred or shrunk at once'() {
    const spoilers = [(bytes) => bytes.fill(0), transfer, (bytes) => bytes.buffer.resize(1)];
    for (const [i, { cipher, method, input, expected }] of CALLS.entries()) {
      for (const [j, spoil] of spoilers.entries()) {
        const own = resizable(input);
        const output = (i + j) % 2 ? new Uint8Array(expected.length) : undefined;
        const promise = cipher()[method](own, output);
        spoil(own);
        assertBytes(await promise, expected);
      }
    }
    const { plaintext } = MESSAGES[1];
    const [own, sealed] = [plaintext.slice(), seal(key, plaintext)];
    const promises = [sealAsync(key, own), openAsync(key, sealed)];
    for (const bytes of [own, sealed]) bytes.fill(0);
    assertBytes(open(key, await promises[0]), plaintext);
    assertBytes(await promises[1], plaintext);
  },

  async 'so may shared memory that is not from allocShared'() {
    for (const { cipher, method, input, expected } of CALLS) {
      const own = new Uint8Array(new SharedArrayBuffer(input.length));
      own.set(input);
      const promise = cipher()[method](own);
      own.fill(0);
      assertBytes(await promise, expected);
    }
  },

  async 'an array that only claims to be in shared memory reaches no other thread'() {
    const { buffer } = allocShared(LONG);
    const nonce = random.bytes(16);
    const data = new Uint8Array(LONG);
    const expected = ctr(key, nonce).encrypt(data);
    Object.defineProperty(data, 'buffer', { value: buffer });
    const promise = ctr(key, nonce).encryptAsync(data);
    data.fill(1);
    assertBytes(await promise, expected);
  },

  async 'an output is written only at the end'() {
    for (const { cipher, method, input, expected } of CALLS) {
      const output = new Uint8Array(expected.length);
      const promise = cipher()[method](input, output);
      assert.ok(isZero(output));
      output.fill(7);
      assertBytes(await promise, expected);
    }
  },

  // Optimised code in Node 20 can report such a length. Here it is always reported.
  async 'a transferred array is noticed even if it keeps its old length'() {
    function transferUnseen(bytes) {
      Object.defineProperty(bytes, 'length', { value: bytes.length });
      transfer(bytes);
      return bytes;
    }
    for (const { cipher, method, input, expected } of CALLS) {
      await assert.rejects(cipher()[method](transferUnseen(input.slice())), DETACHED);

      const output = new Uint8Array(expected.length);
      const intoOutput = cipher()[method](input, output);
      transferUnseen(output);
      await assert.rejects(intoOutput, DETACHED);
    }
  },

  async 'an output that is transferred or shrunk is an error'() {
    const spoilers = [
      transfer,
      (bytes) => bytes.buffer.resize(0),
      (b) => b.buffer.resize(b.length - 1),
    ];
    for (const [i, { cipher, method, input, expected }] of CALLS.entries()) {
      for (const [j, spoil] of spoilers.entries()) {
        const output = resizable(new Uint8Array(expected.length));
        const passes = (i + j) % 3;
        let isSpoilt = false;
        const { value, reason } = await during(cipher()[method](input, output), passes, () => {
          spoil(output);
          isSpoilt = true;
        });
        // Whether a call is still under way after a pass depends on the machine.
        if (!isSpoilt) assertBytes(value, expected);
        else if (reason || passes === 0) assert.equal(reason?.code, DETACHED.code);
      }
    }
  },

  async 'an output that is transferred at any moment of a long call is a coded error'() {
    const { cipher, sealed, plaintext } = MESSAGES[1];
    for (let passes = 0, isDone = false; !isDone; passes += 1 + (passes >> 1)) {
      const output = new Uint8Array(LONG);
      let isSpoilt = false;
      const { value, reason } = await during(cipher().decryptAsync(sealed, output), passes, () => {
        isSpoilt = transfer(output).length > 0;
      });
      if (reason) assert.equal(reason.code, DETACHED.code);
      else if (!isSpoilt) assertBytes(value, plaintext);
      isDone = !isSpoilt;
    }
  },

  async 'the output never holds plaintext of a forgery, even for a moment'() {
    for (const { cipher, sealed, length } of MESSAGES) {
      const output = new Uint8Array(length);
      const promise = cipher().decryptAsync(withBitFlipped(sealed, 8 * length), output);
      let isSettled = false;
      const rejected = assert.rejects(promise, { code: 'ERR_AUTHENTICATION' }).finally(() => {
        isSettled = true;
      });
      for (; !isSettled; await nextPass()) assert.ok(isZero(output.subarray(0, 64)));
      await rejected;
      assert.ok(isZero(output));
    }
  },

  async 'a signal that has aborted stops a call before it writes'() {
    const reason = new Error('stop');
    for (const { cipher, method, input } of [...CALLS, { ...CALLS[0], input: aad }]) {
      const output = new Uint8Array(LONG + 16).fill(7);
      const signal = AbortSignal.abort(reason);
      await assert.rejects(cipher()[method](input, output, { signal }), (e) => e === reason);
      assert.ok(Buffer.alloc(output.length, 7).equals(output));
    }
  },

  async 'an abort rejects with its reason, and leaves nothing in the output then or later'() {
    const outputs = [];
    for (const { cipher, method, input, expected } of CALLS) {
      const output = new Uint8Array(expected.length);
      const controller = new AbortController();
      const promise = cipher()[method](input, output, { signal: controller.signal });
      controller.abort();
      await assert.rejects(promise, { name: 'AbortError' });
      outputs.push(output);
    }
    await CALLS.at(-1).cipher().encryptAsync(CALLS.at(-1).plaintext);
    assert.ok(outputs.every(isZero));
  },

  async 'an abort in place gives the result, or leaves the input as it was'() {
    for (const [i, { cipher, method, input, expected, length }] of CALLS.entries()) {
      for (const isShared of [false, true]) {
        const bytes = isShared ? shared(input, length + 16) : new Uint8Array(length + 16);
        const data = bytes.subarray(0, input.length);
        data.set(input);
        const controller = new AbortController();
        const promise = cipher()[method](data, bytes, { signal: controller.signal });
        const { value, reason } = await during(promise, i % 3, () => controller.abort());
        if (reason) assert.equal(reason.name, 'AbortError');
        assertBytes(value ?? data, reason ? input : expected);
      }
    }
  },

  async 'one signal stops many calls, running or waiting, and spares the others'() {
    const { cipher, plaintext, sealed } = MESSAGES[1];
    const controller = new AbortController();
    const { signal } = controller;
    const output = new Uint8Array(sealed.length);
    const stopped = Array.from({ length: 40 }, (_, i) =>
      cipher().encryptAsync(plaintext.subarray(0, i % 2 ? LONG : SHORT), output, { signal }),
    );
    const spared = cipher().encryptAsync(plaintext);
    controller.abort();
    for (const { reason } of await Promise.allSettled(stopped)) assert.equal(reason, signal.reason);
    assertBytes(await spared, sealed);
  },

  async 'a forgery in shared memory leaves no plaintext there'() {
    for (const { factory, cipher, sealed, length } of MESSAGES) {
      const forged = withBitFlipped(sealed, 8 * length);
      const bytes = shared(forged);
      await assert.rejects(cipher().decryptAsync(bytes, bytes), { code: 'ERR_AUTHENTICATION' });
      if (factory === chacha20poly1305) assertBytes(bytes, forged);
      else assert.ok(isZero(bytes.subarray(0, length)));
    }
  },
};
