// The hashes of the js engine are @noble/hashes'. Their state is an object and not bytes in a
// frame, so `engine/hash.ts` uses them directly, and no operation comes to this engine.

import { blake2b } from '@noble/hashes/blake2.js';
import { expand, hkdf } from '@noble/hashes/hkdf.js';
import type { CHash } from '@noble/hashes/utils.js';
import { copyInto, viewOf, wipe } from '../base/bytes.js';
import { codedError, destroyed } from '../base/errors.js';
import type { PortableCipher } from './driver.js';

export type PortableHash = CHash;

/** A hash or an HMAC under way. `digestInto` and `destroy` end it. */
export interface HashState {
  update(data: Uint8Array): unknown;
  digestInto(output: Uint8Array): void;
  clone(): HashState;
  destroy(): void;
}

/** What a kernel names as its `portable` when the js engine serves it outside the frame. */
export const OUTSIDE_FRAME: PortableCipher = {
  keyBytes: 0,
  stateBytes: 0,
  setKey() {
    throw codedError('ERR_ENGINE_UNAVAILABLE', 'the js engine has no steps for this algorithm');
  },
};

/** @noble/hashes refuses a `Buffer` from another realm, such as Node's under jsdom. */
const local = (bytes: Uint8Array): Uint8Array =>
  (bytes as unknown) instanceof Uint8Array ? bytes : viewOf(bytes, 0, bytes.length);

type NobleState = ReturnType<CHash['create']>;

const IPAD = 0x36;
const OPAD = 0x5c;

const MOST_IDLE_STATES = 4;

/** Making a state of one function takes longer than hashing a block, so wiped ones are used again. */
class States {
  /** That of the empty message. */
  readonly blank: NobleState;
  /** Room for a digest, and for a padded key. Each is wiped after use. */
  readonly digest: Uint8Array;
  readonly block: Uint8Array;
  private readonly idle: NobleState[] = [];

  constructor(blank: NobleState) {
    this.blank = blank;
    this.digest = new Uint8Array(blank.outputLen);
    this.block = new Uint8Array(blank.blockLen);
  }

  copy(state: NobleState): NobleState {
    return state._cloneInto(this.idle.pop());
  }

  release(state: NobleState): void {
    state.destroy();
    if (this.idle.length < MOST_IDLE_STATES) this.idle.push(state);
  }
}

/** A hash, or with an `outer` state an HMAC (RFC 2104). */
class Hashing implements HashState {
  private readonly states: States;
  /** Gone once it is destroyed, when another hash may have it. */
  private inner: NobleState | undefined;
  private readonly outer: NobleState | undefined;

  constructor(states: States, inner: NobleState, outer?: NobleState) {
    this.states = states;
    this.inner = inner;
    this.outer = outer;
  }

  update(data: Uint8Array): void {
    this.open().update(local(data));
  }

  digestInto(output: Uint8Array): void {
    const { digest } = this.states;
    this.open().digestInto(digest);
    this.outer?.update(digest).digestInto(digest);
    copyInto(output, digest);
    wipe(digest);
  }

  clone(): HashState {
    const { states, outer } = this;
    return new Hashing(states, states.copy(this.open()), outer && states.copy(outer));
  }

  destroy(): void {
    const { states, inner, outer } = this;
    if (!inner) return;
    this.inner = undefined;
    states.release(inner);
    if (outer) states.release(outer);
  }

  private open(): NobleState {
    if (!this.inner) throw destroyed('hash');
    return this.inner;
  }
}

const statesByFunction = /* @__PURE__ */ new Map<PortableHash | number, States>();

/** A number stands for BLAKE2b with a digest of that length. */
function statesOf(hash: PortableHash | number, create: () => NobleState): States {
  let states = statesByFunction.get(hash);
  if (!states) {
    states = new States(create());
    statesByFunction.set(hash, states);
  }
  return states;
}

/** Begins an HMAC if there is a key, and otherwise a hash. */
export function beginPortable(hash: PortableHash, key: Uint8Array | undefined): HashState {
  const states = statesOf(hash, hash.create);
  const { blank, block } = states;
  if (!key) return new Hashing(states, states.copy(blank));

  // A call that overflowed the stack may not have wiped it.
  wipe(block);
  if (key.length <= block.length) copyInto(block, key);
  else {
    const hashing = beginPortable(hash, undefined);
    hashing.update(key);
    hashing.digestInto(block);
    hashing.destroy();
  }
  try {
    for (let i = 0; i < block.length; i++) block[i] ^= IPAD;
    const inner = states.copy(blank).update(block);
    for (let i = 0; i < block.length; i++) block[i] ^= IPAD ^ OPAD;
    return new Hashing(states, inner, states.copy(blank).update(block));
  } finally {
    wipe(block);
  }
}

export function hkdfPortable(
  hash: PortableHash,
  ikm: Uint8Array,
  salt: Uint8Array,
  info: Uint8Array,
  length: number,
): Uint8Array {
  return hkdf(hash, local(ikm), local(salt), local(info), length);
}

export function expandPortable(
  hash: PortableHash,
  prk: Uint8Array,
  info: Uint8Array,
  length: number,
): Uint8Array {
  return expand(hash, local(prk), local(info), length);
}

/** A key of 1 to 64 bytes, a digest's length in that range, and two strings of 16 bytes. */
export interface Blake2bParams {
  readonly key: Uint8Array | undefined;
  readonly dkLen: number;
  readonly salt: Uint8Array | undefined;
  readonly personalization: Uint8Array | undefined;
}

export function beginPortableBlake2b(params: Blake2bParams): HashState {
  const { dkLen } = params;
  const states = statesOf(dkLen, () => blake2b.create({ dkLen }));
  if (!params.key && !params.salt && !params.personalization) {
    return new Hashing(states, states.copy(states.blank));
  }
  const [key, salt, personalization] = [params.key, params.salt, params.personalization].map(
    (bytes) => bytes && local(bytes),
  );
  return new Hashing(states, blake2b.create({ key, dkLen, salt, personalization }));
}
