/** GHASH and POLYVAL on their own. They are parts of MACs: a bare result gives the key away. @module */

import { checkBlock } from './api/aes/check.js';
import { checkBytes } from './api/check.js';
import { defineMac, Mac } from './api/hash/mac.js';
import type { CMac } from './api/types.js';
import { AUTHENTICATE, KEEP } from './engine/abi.js';
import { GHASH as GHASH_KERNEL, POLYVAL } from './engine/kernels/aes.js';

/** Each `update` is padded with zeros to whole blocks, as GCM pads its two inputs. */
class BlockHash extends Mac {
  override update(data: Uint8Array): this {
    this.checkOpen();
    this.run(AUTHENTICATE | KEEP, checkBytes(data, 'data'));
    return this;
  }
}

/** What `ghash.create` makes. */
export class GHASH extends BlockHash {
  constructor(key: Uint8Array, _expectedLength?: number) {
    super(GHASH_KERNEL, checkBlock(key, 'key'));
  }
}

/** What `polyval.create` makes. */
export class Polyval extends BlockHash {
  constructor(key: Uint8Array, _expectedLength?: number) {
    super(POLYVAL, checkBlock(key, 'key'));
  }
}

/** noble sizes its tables by `expectedLength`. There are none here, so it is ignored. */
export type CHashPV<Instance extends Mac = Mac> = CMac<Instance, [expectedLength?: number]>;

/**
 * GHASH (SP 800-38D) of a message, padded with zeros, under a 16-byte key.
 *
 * @example
 * const hash = ghash(message, key);
 */
export const ghash: CHashPV<GHASH> = /* @__PURE__ */ defineMac(
  GHASH_KERNEL,
  [16],
  (key) => new GHASH(key),
);

/**
 * POLYVAL (RFC 8452) of a message, padded with zeros, under a 16-byte key.
 *
 * @example
 * const hash = polyval(message, key);
 */
export const polyval: CHashPV<Polyval> = /* @__PURE__ */ defineMac(
  POLYVAL,
  [16],
  (key) => new Polyval(key),
);
