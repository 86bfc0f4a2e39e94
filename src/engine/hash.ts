// Hashes and HMAC on whichever engine runs them. Here an HMAC is a hash that has a key.

import { EMPTY, wipedAfter } from '../base/bytes.js';
import {
  type Blake2bParams,
  beginPortable,
  beginPortableBlake2b,
  type HashState,
} from '../portable/hash.js';
import { AUTHENTICATE, FINISH, KEEP, KEY, KEY_AT, NONCE_AT, START } from './abi.js';
import { backendFor } from './backends/select.js';
import { BLAKE2B, DIGEST, HASH, type HashFunction, HMAC, NO_KERNEL } from './kernels/hash.js';
import { type Operation, operation } from './operation.js';
import { perform } from './perform.js';

export type { Blake2bParams, HashState };

type Key = Uint8Array | undefined;

/** The steps of a message in one call. */
export const WHOLE: number = KEY | START | AUTHENTICATE | FINISH;

/** The room for a key in a frame. The rest of a longer one goes as the nonce. */
const KEY_ROOM = NONCE_AT - KEY_AT;

/** The js engine's hashes keep their state in an object, and so do not go through a frame. */
export function isPortable(hash?: HashFunction): boolean {
  return hash?.id === NO_KERNEL || backendFor(HASH).name === 'js';
}

/** Gives `run` the operation for a whole message. It must read the key before it returns. */
export function withOperation<Result>(
  run: (op: Operation) => Result,
  hash: HashFunction,
  key: Key,
  data: Uint8Array,
  output: Uint8Array,
): Result {
  const keyLength = key ? key.length : 0;
  if (key && keyLength > hash.blockLen) {
    // RFC 2104, section 2: such a key stands for its hash.
    const short = digest(hash, undefined, key, new Uint8Array(hash.outputLen));
    return wipedAfter(short, () => withOperation(run, hash, short, data, output));
  }
  const op = operation(key ? HMAC : DIGEST, WHOLE, key ?? EMPTY, EMPTY, data);
  if (keyLength > KEY_ROOM) {
    op.nonce = op.key.subarray(KEY_ROOM);
    op.key = op.key.subarray(0, KEY_ROOM);
  }
  op.option = hash.id;
  op.tag = output;
  op.tagLength = hash.outputLen;
  return run(op);
}

/** Fills `output`, which has the digest's length and may overlap the key or the data. */
export function digest<Output extends Uint8Array>(
  hash: HashFunction,
  key: Key,
  data: Uint8Array,
  output: Output,
): Output {
  if (isPortable(hash)) complete(beginPortable(hash.portable, key), data, output);
  else withOperation(perform, hash, key, data, output);
  return output;
}

/** Begins a message that comes in pieces. */
export function begin(hash: HashFunction, key: Key): HashState {
  if (isPortable(hash)) return beginPortable(hash.portable, key);
  return withOperation(beginKept, hash, key, EMPTY, EMPTY);
}

/** As `digest`, for BLAKE2b with its parameters. */
export function digestBlake2b(params: Blake2bParams, data: Uint8Array): Uint8Array<ArrayBuffer> {
  const output = new Uint8Array(params.dkLen);
  if (isPortable()) complete(beginPortableBlake2b(params), data, output);
  else perform(blake2bOperation(params, data, output));
  return output;
}

export function beginBlake2b(params: Blake2bParams): HashState {
  if (isPortable()) return beginPortableBlake2b(params);
  return beginKept(blake2bOperation(params, EMPTY, EMPTY));
}

function blake2bOperation(params: Blake2bParams, data: Uint8Array, output: Uint8Array): Operation {
  const { key, dkLen, salt, personalization } = params;
  const nonce = salt || personalization ? new Uint8Array(32) : EMPTY;
  if (salt) nonce.set(salt);
  if (personalization) nonce.set(personalization, 16);
  const op = operation(BLAKE2B, WHOLE, key ?? EMPTY, nonce, data);
  op.option = op.tagLength = dkLen;
  op.tag = output;
  return op;
}

/** Gives `state` the rest of its message, and ends it. */
function complete(state: HashState, data: Uint8Array, output: Uint8Array): void {
  state.update(data);
  state.digestInto(output);
  state.destroy();
}

/** Takes the operation of a whole message as far as its data, and keeps the state. */
function beginKept(op: Operation): HashState {
  op.steps = KEY | START | KEEP;
  op.tagLength = 0;
  perform(op);
  return new KeptState(op, op.key);
}

/** The state of a kernel, as bytes that go through the frame with each piece. */
class KeptState implements HashState {
  private readonly op: Operation;

  constructor({ algorithm, option }: Operation, state: Uint8Array) {
    this.op = operation(algorithm, AUTHENTICATE | KEEP, state);
    this.op.option = option;
  }

  update(data: Uint8Array): void {
    this.op.input = data;
    perform(this.op);
    this.op.input = EMPTY;
  }

  digestInto(output: Uint8Array): void {
    perform({ ...this.op, steps: FINISH, tag: output, tagLength: output.length });
  }

  clone(): HashState {
    return new KeptState(this.op, this.op.key.slice());
  }

  destroy(): void {
    this.op.key.fill(0);
  }
}
