// The one-shot and incremental shapes of a hash.

import { alreadyDigested, destroyed, wrongType } from '../../base/errors.js';
import { begin, digest, type HashState } from '../../engine/hash.js';
import type { HashFunction } from '../../engine/kernels/hash.js';
import { checkBytes, checkNoSurplus, checkNoSurplusButIndex, outputFor } from '../check.js';
import type { Bytes, Hash, Hasher } from './types.js';

/** A registered symbol, so that a hash from `require` works with an `hmac` from `import`. */
export const FUNCTION: unique symbol = /* @__PURE__ */ Symbol.for('fleetcipher.hash');

export function checkHash(hash: unknown): HashFunction {
  const found = (hash as { [FUNCTION]?: HashFunction } | undefined)?.[FUNCTION];
  if (!found) throw wrongType('hash', 'a function of fleetcipher/hash, such as sha256', hash);
  return found;
}

export function defineHash(hash: HashFunction): Hash {
  const { outputLen, blockLen } = hash;
  const oneShot = (data: Uint8Array, output?: Uint8Array | null, ...surplus: []): Bytes => {
    checkNoSurplus(surplus, 'hash(data, output)');
    return digest(hash, undefined, checkBytes(data, 'data'), outputFor(outputLen, output));
  };
  const create = (...surplus: []): Hasher => {
    checkNoSurplus(surplus, 'create(). For a key, use hmac.create(hash, key)');
    return createHasher(hash, undefined);
  };
  return Object.assign(oneShot, { outputLen, blockLen, create, [FUNCTION]: hash });
}

/** An HMAC if there is a key. */
export function createHasher(hash: HashFunction, key: Uint8Array | undefined): Hasher {
  return new Incremental(hash, begin(hash, key));
}

export class Incremental implements Hasher {
  readonly outputLen: number;
  readonly blockLen: number;
  private readonly state: HashState;
  private end: 'finished' | 'destroyed' | undefined;

  constructor({ outputLen, blockLen }: Pick<Hasher, 'outputLen' | 'blockLen'>, state: HashState) {
    this.outputLen = outputLen;
    this.blockLen = blockLen;
    this.state = state;
  }

  update(data: Uint8Array, ...surplus: []): this {
    checkNoSurplusButIndex(surplus, 'update(data), once for each piece');
    this.open().update(checkBytes(data, 'data'));
    return this;
  }

  digest(...surplus: []): Bytes {
    checkNoSurplus(surplus, 'digest(). Give data to update(), and make text with bytesToHex');
    const digest = new Uint8Array(this.outputLen);
    this.open().digestInto(digest);
    this.state.destroy();
    this.end = 'finished';
    return digest;
  }

  digestInto(output: Uint8Array, ...surplus: []): void {
    checkNoSurplus(surplus, 'digestInto(output)');
    this.open();
    // The state never meets `output`, whose getters could end it.
    const place = outputFor(this.outputLen, checkBytes(output, 'output'));
    const digest = this.digest();
    place.set(digest);
    digest.fill(0);
  }

  clone(): Hasher {
    return new Incremental(this, this.open().clone());
  }

  destroy(): void {
    this.state.destroy();
    this.end = 'destroyed';
  }

  private open(): HashState {
    if (this.end === 'destroyed') throw destroyed('hash');
    if (this.end) throw alreadyDigested();
    return this.state;
  }
}
