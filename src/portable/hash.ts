// The hashes of the js engine are @noble/hashes'. Their state is an object and not bytes in a
// frame, so `engine/sync/hashing.ts` uses them directly, and no operation comes to this engine.

import { blake2b } from '@noble/hashes/blake2.js';
import { hmac } from '@noble/hashes/hmac.js';
import type { CHash } from '@noble/hashes/utils.js';
import { viewOf } from '../base/bytes.js';
import { codedError } from '../base/errors.js';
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

function wrap(state: HashState): HashState {
  return {
    update: (data) => state.update(local(data)),
    digestInto(output) {
      if (output.byteOffset % 4 === 0) return state.digestInto(local(output));
      // Its BLAKE2b refuses an output that does not start on a word.
      const digest = new Uint8Array(output.length);
      state.digestInto(digest);
      output.set(digest);
      digest.fill(0);
    },
    clone: () => wrap(state.clone()),
    destroy: () => state.destroy(),
  };
}

/** Begins an HMAC if there is a key, and otherwise a hash. */
export function beginPortable(hash: PortableHash, key: Uint8Array | undefined): HashState {
  return wrap(key ? hmac.create(hash, local(key)) : hash.create());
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
  const [key, salt, personalization] = [params.key, params.salt, params.personalization].map(
    (bytes) => bytes && local(bytes),
  );
  return wrap(blake2b.create({ key, dkLen, salt, personalization }));
}
