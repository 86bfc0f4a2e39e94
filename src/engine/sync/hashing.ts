// Hashes and HMAC on whichever engine runs them. Here an HMAC is a hash that has a key.

import { EMPTY } from '../../base/bytes.js';
import { beginPortable, type HashState } from '../../portable/hash.js';
import { AUTHENTICATE, FINISH, KEEP, KEY, START } from '../abi.js';
import { backendFor } from '../backends/select.js';
import {
  DIGEST,
  HASH,
  type HashFunction,
  HMAC,
  KEY_ROOM,
  NO_KERNEL,
  WHOLE,
} from '../kernels/hash.js';
import { type Operation, operation } from '../operation.js';
import { perform } from './perform.js';
import { digestIfShort } from './short-digest.js';

export type { HashState };

type Key = Uint8Array | undefined;

/** A whole message. */
export interface Digest {
  readonly hash: HashFunction;
  readonly key: Key;
  readonly data: Uint8Array;
  /** It has the digest's length. */
  readonly output: Uint8Array;
}

export const isPortable = (): boolean => backendFor(HASH).name === 'js';

/** Gives `run` the operation that begins a message. It must read the key before it returns. */
export function withOperation<Result>(
  run: (op: Operation) => Result,
  hash: HashFunction,
  key: Key,
  data: Uint8Array,
  output?: Uint8Array,
): Result {
  if (key && key.length > hash.blockLen) {
    // RFC 2104, section 2: such a key stands for its hash.
    const short = digest(hash, undefined, key, new Uint8Array(hash.outputLen));
    try {
      return withOperation(run, hash, short, data, output);
    } finally {
      short.fill(0);
    }
  }
  const steps = output ? WHOLE : KEY | START | KEEP;
  const op = operation(key ? HMAC : DIGEST, steps, key ?? EMPTY, EMPTY, data);
  if (op.key.length > KEY_ROOM) {
    op.nonce = op.key.subarray(KEY_ROOM);
    op.key = op.key.subarray(0, KEY_ROOM);
  }
  op.option = hash.id;
  op.tag = output;
  op.tagLength = output ? hash.outputLen : 0;
  return run(op);
}

/** Fills `output`, which has the digest's length and may overlap the key or the data. */
export function digest<Output extends Uint8Array>(
  hash: HashFunction,
  key: Key,
  data: Uint8Array,
  output: Output,
): Output {
  if (hash.id === NO_KERNEL || isPortable()) {
    complete(beginPortable(hash.portable, key), data, output);
  } else if (!digestIfShort(hash, key, data, output)) {
    withOperation(perform, hash, key, data, output);
  }
  return output;
}

/** Gives `state` the rest of its message, and ends it. */
export function complete(state: HashState, data: Uint8Array, output: Uint8Array): void {
  state.update(data);
  state.digestInto(output);
  state.destroy();
}

/** Begins a message that comes in pieces. */
export function begin(hash: HashFunction, key: Key): HashState {
  if (hash.id === NO_KERNEL || isPortable()) return beginPortable(hash.portable, key);
  return withOperation(beginKept, hash, key, EMPTY);
}

/** Performs `op`, which starts a kernel and keeps its state. */
export function beginKept(op: Operation): HashState {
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
