// Makes each call on node:crypto and on the adapter, and compares what they give or throw.

import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { inspect } from 'node:util';

/** Those that applications match on. The others need only have the same class and code. */
const EXACT_MESSAGES =
  /^(Unsupported state|Trying to add|Invalid (state|key len|init|auth|message)|Unknown cipher|Digest (already|method not)|Input buffers|authTagLength|error:1C8)/;

function describe(value, self) {
  if (value === self) return 'itself';
  if (value instanceof ArrayBuffer) return { arrayBuffer: Buffer.from(value).toString('hex') };
  if (Buffer.isBuffer(value)) return { buffer: value.toString('hex') };
  if (value?.kty) return value;
  return typeof value === 'object' ? { object: value.constructor.name } : value;
}

function attempt(self, method, args) {
  try {
    const value = self[method](...args);
    return { value, seen: describe(value, self) };
  } catch (error) {
    return { error, seen: { name: error.name, code: error.code } };
  }
}

/** Node 20 leaves scrypt's error in OpenSSL's queue, and would give its code to the next one. */
const clearOpenSslErrors = () => assert.throws(() => crypto.createHash('none'));

export class Twins {
  /** `tally` counts the outcomes, so that a test can tell which it has reached. */
  constructor(ours, tally, theirs = crypto, history = []) {
    Object.assign(this, { ours, tally, theirs, history });
  }

  /** Gives Node's `{ value, error }`, and `ours` for our value. */
  call(method, ...args) {
    this.history.push([method, ...args]);
    const [ours, theirs] = [this.ours, this.theirs].map((it) => attempt(it, method, args));
    try {
      assert.deepEqual(ours.seen, theirs.seen);
      const message = theirs.error?.message ?? '';
      if (EXACT_MESSAGES.test(message)) assert.equal(ours.error.message, message);
    } catch (error) {
      const calls = inspect(this.history, { depth: 3, breakLength: 200, maxArrayLength: 40 });
      assert.fail(`${error.message}\n${ours.error?.stack ?? ''}\nafter ${calls}`);
    }
    const { value, error } = theirs;
    if (error && method === 'scryptSync') clearOpenSslErrors();
    const outcome = error ? (error.code ?? error.message) : method;
    this.tally.set(outcome, (this.tally.get(outcome) ?? 0) + 1);
    return { value, error, ours: ours.value };
  }

  /** The twins that a call makes, unless it throws. */
  create(method, ...args) {
    const { value, ours } = this.call(method, ...args);
    return value && new Twins(ours, this.tally, value, this.history);
  }
}
