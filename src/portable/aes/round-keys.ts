// Round keys as plain words, for callers that ask to see them.

import { KEY_AT, STATE_AT } from '../../engine/abi.js';
import { bytes, view } from '../memory.js';
import { mixColumnsNarrow, unmixNarrow } from './blocks.js';
import { packNarrow, unpackNarrow } from './narrow.js';
import { stateWords } from './planes.js';
import { expandWords } from './schedule.js';
import { BATCH_AT, NARROW_KEYS, STATE_BYTES } from './state.js';

const words = /* @__PURE__ */ stateWords();

/** The key schedule, as little-endian words. */
export function roundKeys(key: Uint8Array): Uint32Array {
  bytes.set(key, KEY_AT);
  expandWords(KEY_AT, key.length);
  const schedule = new Uint32Array(key.length + 28).map((_, i) => words[NARROW_KEYS + 2 * i]);
  bytes.fill(0, KEY_AT, STATE_AT + STATE_BYTES);
  return schedule;
}

/** Applies MixColumns, or its inverse, to the round key in the four words from `at`. */
export function mixRoundKey(schedule: Uint32Array, at: number, isInverse: boolean): void {
  for (let i = 0; i < 4; i++) view.setInt32(BATCH_AT + 4 * i, schedule[at + i], true);
  packNarrow(BATCH_AT, BATCH_AT);
  if (isInverse) unmixNarrow();
  else mixColumnsNarrow();
  unpackNarrow(BATCH_AT, BATCH_AT);
  for (let i = 0; i < 4; i++) schedule[at + i] = view.getInt32(BATCH_AT + 4 * i, true);
  bytes.fill(0, STATE_AT, STATE_AT + STATE_BYTES);
}
