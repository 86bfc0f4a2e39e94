// aegis-aead's state objects: the functions of the specification, a block at a time.
//
// Their caller pads the last blocks and states the true lengths at the end, while our kernels count
// for themselves. So these always run on the js engine, whose state has the lengths at a known place.

import {
  checkBytes,
  checkChoice,
  checkInteger,
  checkNoSurplus,
  checkNoSurplusButIndex,
  checkSized,
} from '../../api/check.js';
import type { Bytes } from '../../api/types.js';
import { EMPTY, viewOf } from '../../base/bytes.js';
import { codedError, wrongValue } from '../../base/errors.js';
import { ABSORB, DECRYPT, ENCRYPT, FINISH, KEEP, KEY, START } from '../../engine/abi.js';
import { JS_BACKEND } from '../../engine/backends/js.js';
import { AEGIS_128, AEGIS_256, type AegisKernels } from '../../engine/kernels/aegis.js';
import { type Kernel, type Operation, operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import { LENGTHS } from '../../portable/aegis/memory.js';

class AegisState {
  readonly #kernel: Kernel;
  readonly #keyLength: number;
  readonly #rate: number;
  #state: Uint8Array | undefined;

  constructor({ aead, keyLength, rate }: AegisKernels) {
    this.#kernel = { ...aead, family: { wasm: undefined, backend: JS_BACKEND } };
    this.#keyLength = keyLength;
    this.#rate = rate;
  }

  /** Begins a message. */
  init(key: Uint8Array, nonce: Uint8Array, ...surplus: []): void {
    checkNoSurplus(surplus, 'init(key, nonce)');
    checkSized(key, 'key', [this.#keyLength]);
    checkSized(nonce, 'nonce', [this.#keyLength]);
    const op = operation(this.#kernel, KEY | START | KEEP, key, nonce);
    op.option = 1;
    perform(op);
    this.#state?.fill(0);
    this.#state = op.key;
  }

  /** Takes in one block of associated data. */
  absorb(ai: Uint8Array, off = 0, ...surplus: []): void {
    checkNoSurplus(surplus, 'absorb(ai, off)');
    perform({ ...this.#next(ABSORB | KEEP), aad: this.#block(ai, 'ai', off) });
  }

  encTo(xi: Uint8Array, out: Uint8Array, inOff = 0, outOff = 0, ...surplus: []): void {
    checkNoSurplus(surplus, 'encTo(xi, out, inOff, outOff)');
    const [input, output] = [this.#block(xi, 'xi', inOff), this.#block(out, 'out', outOff)];
    perform(this.#next(ENCRYPT | KEEP, input, output));
  }

  decTo(ci: Uint8Array, out: Uint8Array, inOff = 0, outOff = 0, ...surplus: []): void {
    checkNoSurplus(surplus, 'decTo(ci, out, inOff, outOff)');
    const [input, output] = [this.#block(ci, 'ci', inOff), this.#block(out, 'out', outOff)];
    perform(this.#next(DECRYPT | KEEP, input, output));
  }

  enc(xi: Uint8Array, ...surplus: []): Bytes {
    checkNoSurplusButIndex(surplus, 'enc(xi)');
    const out = new Uint8Array(this.#rate);
    this.encTo(xi, out);
    return out;
  }

  dec(ci: Uint8Array, ...surplus: []): Bytes {
    checkNoSurplusButIndex(surplus, 'dec(ci)');
    const out = new Uint8Array(this.#rate);
    this.decTo(ci, out);
    return out;
  }

  encInPlace(block: Uint8Array, ...surplus: []): void {
    checkNoSurplusButIndex(surplus, 'encInPlace(block)');
    this.encTo(block, block);
  }

  decInPlace(block: Uint8Array, ...surplus: []): void {
    checkNoSurplusButIndex(surplus, 'decInPlace(block)');
    this.decTo(block, block);
  }

  /** Decrypts a last block that is not full. */
  decPartial(cn: Uint8Array, ...surplus: []): Bytes {
    checkNoSurplus(surplus, 'decPartial(cn)');
    const length = checkInteger(checkBytes(cn, 'cn').length, 'cn.length', 1, this.#rate);
    const out = new Uint8Array(length);
    perform(this.#next(DECRYPT | KEEP, cn, out));
    return out;
  }

  /** Gives the tag for these lengths in bytes, and wipes the state. */
  finalize(adLen: number, msgLen: number, tagLen: 16 | 32 = 16, ...surplus: []): Bytes {
    checkNoSurplus(surplus, 'finalize(adLen, msgLen, tagLen)');
    const lengths = [checkInteger(adLen, 'adLen'), checkInteger(msgLen, 'msgLen')];
    const tag = new Uint8Array(checkChoice(tagLen, 'tagLen', [16, 32]));
    const op = { ...this.#next(FINISH), tag, tagLength: tagLen };
    new Float64Array(op.key.buffer, 4 * LENGTHS, 2).set(lengths);
    perform(op);
    op.key.fill(0);
    this.#state = undefined;
    return tag;
  }

  #block(bytes: Uint8Array, name: string, offset: number): Uint8Array {
    const { length } = checkBytes(bytes, name);
    const end = checkInteger(offset, 'offset') + this.#rate;
    if (length < end) throw wrongValue(name, `at least ${end} bytes`, length);
    return viewOf(bytes, offset, this.#rate);
  }

  #next(steps: number, input = EMPTY, output = EMPTY): Operation {
    if (!this.#state) throw codedError('ERR_DESTROYED', 'no message is under way: call init()');
    return operation(this.#kernel, steps, this.#state, EMPTY, input, output);
  }
}

/** AEGIS-128L in blocks of 32 bytes. What it decrypts is not authentic until the tags are compared. */
export class Aegis128LBsState extends AegisState {
  constructor() {
    super(AEGIS_128);
  }
}

/** The same for AEGIS-256, in blocks of 16 bytes. */
export class Aegis256BsState extends AegisState {
  constructor() {
    super(AEGIS_256);
  }
}
