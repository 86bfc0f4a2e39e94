// AEGIS and AEGISMAC at any degree. Lanes meet only in the tag, so each goes through the data alone.

import { ABSORB, DECRYPT, ENCRYPT, KEY_AT, STATE_AT } from '../../engine/abi.js';
import { PLANES, stateWords } from '../aes/planes.js';
import type { PortableCipher } from '../driver.js';
import { bytes, doublesAt, setUint64 } from '../memory.js';
import { addText, clearText, exchangeText, readText, sumBlocks } from './lane.js';
import {
  DEGREE,
  END_AT,
  LANES,
  LENGTHS,
  SCRATCH_AT,
  SCRATCH_BYTES,
  STATE,
  ZERO_AT,
} from './memory.js';
import type { Variant } from './variants.js';

const words = /* @__PURE__ */ stateWords();
const lengths = /* @__PURE__ */ doublesAt(STATE_AT + 4 * LENGTHS, 2);

/** Calls `work` with each lane in turn as the state. */
function eachLane(work: (lane: number) => void): void {
  for (let lane = 0; lane < words[DEGREE]; lane++) {
    const at = LANES + 32 * lane;
    words.copyWithin(STATE, at, at + 32);
    words.copyWithin(PLANES, at, at + 32);
    work(lane);
    words.copyWithin(at, STATE, STATE + 32);
  }
}

/** Where a lane's second block of message lies, given its first. AEGIS-256 has zeros for one. */
function secondAt(inputs: number, at: number, distance: number): number {
  return inputs > 1 ? at + distance : ZERO_AT;
}

/** Absorb, Enc or Dec on one lane. */
function runLane(variant: Variant, step: number, start: number, end: number, part: number): void {
  const { inputs, keystream, update } = variant;
  const mask = step === DECRYPT ? -1 : 0;
  const makeText = step === ABSORB ? clearText : keystream;
  for (let at = start; at < end; at += inputs * part) {
    makeText();
    exchangeText(at, secondAt(inputs, at, part), mask);
    update();
  }
}

/** Takes whole updates. */
function run(variant: Variant, step: number, start: number, end: number): void {
  eachLane((lane) => runLane(variant, step, start + 16 * lane, end, 16 * words[DEGREE]));
}

function clearScratch(): void {
  bytes.fill(0, SCRATCH_AT, SCRATCH_AT + SCRATCH_BYTES);
}

function feed(variant: Variant, step: number, at: number, length: number): void {
  lengths[step === ABSORB ? 0 : 1] += length;
  const part = 16 * words[DEGREE];
  const rate = variant.inputs * part;
  const rest = length % rate;
  const end = at + length - rest;
  if (end > at) run(variant, step, at, end);
  if (rest === 0) return;

  clearScratch();
  bytes.copyWithin(SCRATCH_AT, end, end + rest);
  run(variant, step, SCRATCH_AT, SCRATCH_AT + rate);
  bytes.copyWithin(end, SCRATCH_AT, SCRATCH_AT + rest);
  if (step !== DECRYPT) return;

  // DecPartial: the state must take in zeros after the plaintext, but has taken in the keystream
  // that the padding decrypted to. An update only adds its message, so adding it again removes it.
  bytes.fill(0, SCRATCH_AT, SCRATCH_AT + rest);
  eachLane((lane) => {
    const first = SCRATCH_AT + 16 * lane;
    readText(first, secondAt(variant.inputs, first, part));
    addText(1);
  });
}

/** The updates of Finalize on one lane. They take in two numbers, by way of the block at `at`. */
function finalize(variant: Variant, first: number, second: number, at: number): void {
  setUint64(at, first);
  setUint64(at + 8, second);
  sumBlocks(variant.lengthsAt, variant.lengthsAt + 1, at);
  readText(at, secondAt(variant.inputs, at, 0));
  for (let i = 0; i < 7; i++) variant.update();
}

/** Adds the tag of one lane to the bytes at `at`. */
function addTag({ blocks, shortTagBlocks }: Variant, at: number, length: number): void {
  sumBlocks(0, length === 16 ? shortTagBlocks : blocks / 2, at);
  if (length > 16) sumBlocks(blocks / 2, blocks, at + 16);
}

export function aegisCipher(variant: Variant): PortableCipher {
  return {
    keyBytes: variant.keyBytes,
    stateBytes: END_AT - STATE_AT,
    setKey: () => bytes.copyWithin(STATE_AT, KEY_AT, KEY_AT + 32),
    start({ option: degree }) {
      bytes.fill(0, STATE_AT + 32, END_AT);
      words[DEGREE] = degree;
      eachLane((lane) => variant.init(lane | ((degree - 1) << 8)));
    },
    absorb: (at, length) => feed(variant, ABSORB, at, length),
    encrypt: (at, length) => feed(variant, ENCRYPT, at, length),
    decrypt: (at, length) => feed(variant, DECRYPT, at, length),
    // The tag is the sum of those of the lanes.
    finish(at, length) {
      bytes.fill(0, at, at + length);
      eachLane(() => {
        finalize(variant, 8 * lengths[0], 8 * lengths[1], SCRATCH_AT);
        addTag(variant, at, length);
      });
    },
  };
}

export function aegisMac(variant: Variant): PortableCipher {
  const cipher = aegisCipher(variant);
  return {
    ...cipher,
    authenticate: cipher.absorb,
    // The tag is that of lane 0, once it has absorbed the tags of the others.
    finish(at, length) {
      const degree = words[DEGREE];
      let end = SCRATCH_AT;
      clearScratch();
      eachLane((lane) => {
        finalize(variant, 8 * lengths[0], 8 * length, at);
        // Where an update takes two tags, that of lane 0 is there too, to make the count even.
        if (lane === 0 && length >= 16 * variant.inputs) return;
        addTag(variant, end, length);
        end += length;
      });
      if (degree > 1) {
        words[DEGREE] = 1;
        run(variant, ABSORB, SCRATCH_AT, end);
        finalize(variant, degree, 8 * length, at);
      }
      bytes.fill(0, at, at + length);
      addTag(variant, at, length);
    },
  };
}
