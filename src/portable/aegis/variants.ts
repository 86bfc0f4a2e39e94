// The two bodies of AEGIS (RFC 10032), one for each key size, on the state of one lane.

import { NONCE_AT, STATE_AT } from '../../engine/abi.js';
import { bytes, view } from '../memory.js';
import { keystream128, keystream256 } from './keystream.js';
import { addBits, addText, readText } from './lane.js';
import { SCRATCH_AT } from './memory.js';
import { update128, update256 } from './update.js';

export interface Variant {
  /** Also the length of the nonce. */
  readonly keyBytes: number;
  readonly blocks: number;
  /** The blocks of message that an update takes in. */
  readonly inputs: number;
  /** The block to which Finalize adds the lengths. */
  readonly lengthsAt: number;
  /** A 16-byte tag is the sum of this many blocks. */
  readonly shortTagBlocks: number;
  /** Starts from a state of zeros. `context` is the two bytes that tell the lanes apart. */
  init(context: number): void;
  /** Takes in the text. */
  update(): void;
  /** Makes the keystream the text. */
  keystream(): void;
}

const KEY_AT = STATE_AT;
const C0_AT = SCRATCH_AT;
const C1_AT = SCRATCH_AT + 16;
const CONSTANTS = [
  0x00010102, 0x0305080d, 0x15223759, 0x90e97962, 0xdb3d1855, 0x6dc22ff1, 0x20113142, 0x73b528dd,
];

/** Each hexadecimal digit of `blocks` is a block, S0 on the right, and a 1 adds the block at `at`. */
function add(at: number, blocks: number): void {
  readText(at);
  addText(blocks);
}

function addConstants(c0Blocks: number, c1Blocks: number): void {
  for (let i = 0; i < 8; i++) view.setUint32(C0_AT + 4 * i, CONSTANTS[i]);
  add(C0_AT, c0Blocks);
  add(C1_AT, c1Blocks);
}

/** The bytes of the context are rows 0 and 1 of column 0, and neither is above 3. It is public. */
function addContext(context: number, blocks: number): void {
  for (let bit = 0; context >> bit; bit++) addBits(bit, ((context >> bit) & 1) * blocks);
}

/** AEGIS-128L and AEGIS-128X. */
export const aegis128: Variant = {
  keyBytes: 16,
  blocks: 8,
  inputs: 2,
  lengthsAt: 2,
  shortTagBlocks: 7,
  update: update128,
  keystream: keystream128,

  init(context) {
    add(KEY_AT, 0x11110001);
    add(NONCE_AT, 0x00010001);
    addConstants(0x10100100, 0x01001010);
    readText(NONCE_AT, KEY_AT);
    for (let i = 0; i < 10; i++) {
      addContext(context, 0x10001000);
      update128();
    }
  },
};

/** AEGIS-256 and AEGIS-256X. */
export const aegis256: Variant = {
  keyBytes: 32,
  blocks: 6,
  inputs: 1,
  lengthsAt: 3,
  shortTagBlocks: 6,
  update: update256,
  keystream: keystream256,

  init(context) {
    add(KEY_AT, 0x010001);
    add(KEY_AT + 16, 0x100010);
    add(NONCE_AT, 0x000001);
    add(NONCE_AT + 16, 0x000010);
    addConstants(0x011000, 0x100100);
    // The messages are k0, k1, k0 ^ n0 and k1 ^ n1, four times over.
    for (let i = 0; i < 32; i++) {
      bytes[SCRATCH_AT + i] = bytes[KEY_AT + i];
      bytes[SCRATCH_AT + 32 + i] = bytes[KEY_AT + i] ^ bytes[NONCE_AT + i];
    }
    for (let i = 0; i < 16; i++) {
      addContext(context, 0x101000);
      readText(SCRATCH_AT + 16 * (i & 3));
      update256();
    }
  },
};
