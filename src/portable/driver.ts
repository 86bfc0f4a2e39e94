// The shape of every algorithm in the js engine, and the driver that takes it through the steps of
// an operation. It mirrors `crates/core/src/cipher.rs`.

import { refusedByEngine } from '../base/errors.js';
import type { Header } from '../base/header.js';
import {
  ABSORB,
  AUTHENTICATE,
  DECRYPT,
  ENCRYPT,
  FINISH,
  KEEP,
  KEY,
  KEY_AT,
  START,
  STATE_AT,
  VERIFY,
  WINDOW_AT,
  XOR,
} from '../engine/abi.js';
import { bytes } from './memory.js';

/** A step over `length` bytes of the frame, from byte `at`. */
type Step = (at: number, length: number) => void;

/** The key and the nonce are in the frame, and the state is the `stateBytes` from `STATE_AT`. */
export interface PortableCipher {
  /** How much of the state, from its start, `setKey` fills. That much is an expanded key. */
  readonly keyBytes: number;
  readonly stateBytes: number;
  setKey(header: Header): void;
  /** When decrypting, the claimed tag is at `tagAt`. */
  start?(header: Header, tagAt: number): void;
  absorb?: Step;
  authenticate?: Step;
  encrypt?: Step;
  decrypt?: Step;
  /** Writes a tag of `length` bytes at `at`, where there is room for 64. */
  finish?: Step;
  xor?: Step;
}

/** As `Abilities::allow` in the core. */
function isAllowed({ definition, steps, tagLength }: Header): boolean {
  const isTagGood = tagLength >= 1 && tagLength <= definition.maxTag;
  return !(steps & ~definition.steps) && (isTagGood || !(steps & (FINISH | VERIFY)));
}

/** A step that a cipher lacks is an error. */
function run(step: Step | undefined, at: number, length: number): void {
  if (!step) throw refusedByEngine();
  step(at, length);
}

/** Returns the length of the state, or -1 for a bad tag. */
export function runSteps(header: Header, cipher: PortableCipher): number {
  if (!isAllowed(header)) throw refusedByEngine();
  const { steps, dataLength: length, tagLength, aadLength, tagFirst } = header;
  const dataAt = WINDOW_AT + (tagFirst ? tagLength : 0);
  const tagAt = WINDOW_AT + (tagFirst ? 0 : length);

  if (steps & KEY) cipher.setKey(header);
  if (steps & START) cipher.start?.(header, tagAt);
  if (steps & ABSORB && aadLength) run(cipher.absorb, WINDOW_AT + length + tagLength, aadLength);
  if (steps & AUTHENTICATE) run(cipher.authenticate, dataAt, length);
  if (steps & ENCRYPT) run(cipher.encrypt, dataAt, length);
  if (steps & DECRYPT) run(cipher.decrypt, dataAt, length);
  let difference = 0;
  if (steps & (FINISH | VERIFY)) {
    // The key has done its work, so the tag can take its place.
    run(cipher.finish, KEY_AT, tagLength);
    for (let i = 0; i < tagLength; i++) {
      if (steps & FINISH) bytes[tagAt + i] = bytes[KEY_AT + i];
      difference |= bytes[tagAt + i] ^ bytes[KEY_AT + i];
    }
  }
  const isAuthentic = difference === 0;
  if (isAuthentic && steps & XOR) run(cipher.xor, dataAt, length);

  bytes.fill(0, KEY_AT, STATE_AT + (isAuthentic && steps & KEEP ? 0 : cipher.stateBytes));
  if (!isAuthentic) return -1;
  return steps === (KEY | KEEP) ? cipher.keyBytes : cipher.stateBytes;
}
