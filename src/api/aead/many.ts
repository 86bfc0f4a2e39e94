// `seal` and `open` for lists. The engine does what it can in lanes, and the rest goes one by one.

import { EMPTY, isBytes } from '../../base/bytes.js';
import { wrongType, wrongValue } from '../../base/errors.js';
import { type Messages, NONCE_BYTES, openInLanes, sealInLanes } from '../../engine/many.js';
import { checkBytes, checkSized } from '../check.js';
import { randomBytes } from '../random.js';
import type { Bytes } from '../types.js';
import { openFrom, SEAL, sealBehind, sealUnder } from './seal.js';

/** Fewer are quicker if the addon draws their nonces one by one. */
const FEWEST_NONCES = 4;
/** About as many as one call of `getRandomValues` gives. */
const NONCES_AT_ONCE = 2048;

export function sealAll(key: unknown, list: unknown, aad: unknown): Bytes[] {
  const messages = checkMessages(key, list, 'messages', aad);
  const { inputs, aads, results } = messages;
  if (inputs.length < FEWEST_NONCES)
    return inputs.map((it, i) => sealBehind(EMPTY, key, it, aads[i]));

  for (let start = 0; start < inputs.length; start += NONCES_AT_ONCE) {
    const end = Math.min(start + NONCES_AT_ONCE, inputs.length);
    const nonces = randomBytes((end - start) * NONCE_BYTES);
    sealInLanes(messages, start, end, nonces);
    for (let i = start; i < end; i++) {
      if (results[i]) continue;
      const at = (i - start) * NONCE_BYTES;
      results[i] = sealUnder(nonces.subarray(at, at + NONCE_BYTES), key, inputs[i], aads[i]);
    }
    nonces.fill(0);
  }
  return results as Bytes[];
}

export function openAll(key: unknown, list: unknown, aad: unknown): Bytes[] {
  const messages = checkMessages(key, list, 'sealed', aad);
  const { inputs, aads, results } = messages;
  let index = 0;
  try {
    openInLanes(messages);
    // Lanes tell only that a batch has a forgery. Which one is first shows here.
    for (; index < inputs.length; index++) {
      results[index] ??= openFrom(0, key, inputs[index], aads[index]);
    }
    return results as Bytes[];
  } catch (error) {
    for (const result of results) result?.fill(0);
    throw withIndex(error, index);
  }
}

function withIndex(error: unknown, index: number): Error {
  return Object.assign(error as Error, { index });
}

function checkMessages(key: unknown, list: unknown, name: string, aad: unknown): Messages {
  if (!Array.isArray(list)) throw wrongType(name, 'array', list);
  // Copies, since a getter could change the caller's lists once they are checked.
  const inputs = [...list];
  const aads = Array.isArray(aad) ? Array.from(aad, (it) => it ?? EMPTY) : undefined;
  if (aads && aads.length !== inputs.length) {
    throw wrongValue('aad', `one for each of ${inputs.length} messages`, aads.length);
  }
  const common = aads || aad == null ? EMPTY : checkBytes(aad, 'aad');
  return {
    inputs,
    lengths: lengthsOf(inputs, name),
    aads: aads ?? Array(inputs.length).fill(common),
    aadLengths: aads ? lengthsOf(aads, 'aad') : Array(inputs.length).fill(common.length),
    key: checkSized(key, 'key', SEAL.keyLengths),
    results: Array(inputs.length),
  };
}

/** Checks that each element is bytes. */
function lengthsOf(list: unknown[], name: string): number[] {
  // Not by `map`, whose result changes its kind once V8 has optimised it, and so undoes that work.
  const lengths: number[] = Array(list.length);
  let index = 0;
  try {
    for (; index < list.length; index++) {
      const element = list[index];
      // Naming an element costs more than checking it.
      const isPlain = isBytes(element) && element[0] !== undefined;
      lengths[index] = (isPlain ? element : checkBytes(element, `${name}[${index}]`)).length;
    }
  } catch (error) {
    throw withIndex(error, index);
  }
  return lengths;
}
