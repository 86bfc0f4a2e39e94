// An AEAD whose key is expanded once, for many messages.

import { KEY } from '../../engine/abi.js';
import { expandKey } from '../../engine/perform.js';
import { checkNoSurplus, checkOptions, checkSignal } from '../check.js';
import { Lifetime } from '../lifetime.js';
import type { KeyedAead, MessageOptions } from '../types.js';
import { type AnyScheme, checkAad, checkNonce, completeAsync } from './message.js';
import { type Message, messageOf, prepare, transform } from './transform.js';

const OPTIONS = ['aad', 'output'];
const ASYNC_OPTIONS = ['aad', 'output', 'signal'];

/** Beside this much data, expanding the key again costs nothing. */
const LONG_BYTES = 16384;

export function keyedAead(
  scheme: AnyScheme,
  key: Uint8Array,
  nonceLength: number,
  tagLength: number,
): KeyedAead {
  const expanded = expandKey(scheme.algorithm, key);
  // WebCrypto has no use for an expanded key.
  const original = scheme.webCrypto && new Uint8Array(key);
  const lifetime = new Lifetime('the key', () => {
    expanded.fill(0);
    if (original) original.fill(0);
  });

  function messageFor(nonce: unknown, { aad }: MessageOptions): Message {
    const checked = checkNonce(nonce, nonceLength, nonceLength);
    return messageOf(scheme, expanded, checked, checkAad(scheme, aad), tagLength);
  }

  const method =
    (steps: number): KeyedAead['encrypt'] =>
    (nonce, data, options, ...surplus: []) => {
      checkNoSurplus(surplus, '(nonce, data, { aad, output })');
      const checked = checkOptions(options, OPTIONS);
      return lifetime.use(() =>
        transform(messageFor(nonce, checked), steps & ~KEY, data, checked.output),
      );
    };

  const asyncMethod =
    (steps: number): KeyedAead['encryptAsync'] =>
    async (nonce, data, options, ...surplus: []) => {
      checkNoSurplus(surplus, '(nonce, data, { aad, output, signal })');
      const checked = checkOptions(options, ASYNC_OPTIONS);
      const signal = checkSignal(checked.signal);
      return lifetime.use(() => {
        const op = prepare(messageFor(nonce, checked), steps & ~KEY, data, checked.output);
        if (original && op.input.length >= LONG_BYTES) Object.assign(op, { key: original, steps });
        return completeAsync(scheme, signal, op);
      });
    };

  return {
    encrypt: method(scheme.sealSteps),
    decrypt: method(scheme.openSteps),
    encryptAsync: asyncMethod(scheme.sealSteps),
    decryptAsync: asyncMethod(scheme.openSteps),
    destroy: () => lifetime.end(),
  };
}
