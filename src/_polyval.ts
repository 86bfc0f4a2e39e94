/** GHASH and POLYVAL on their own. They are parts of MACs: a bare result gives the key away. @module */

import { checkBlock } from './api/aes/check.js';
import { checkBytes, checkInteger, checkNoSurplusButIndex } from './api/check.js';
import { defineMac, Mac } from './api/hash/mac.js';
import type { CMac } from './api/types.js';
import { AUTHENTICATE, KEEP } from './engine/abi.js';
import { GHASH as GHASH_KERNEL, POLYVAL } from './engine/kernels/aes.js';
import type { Kernel } from './engine/operation.js';

type Arguments = [key: Uint8Array, expectedLength?: number];

/** Each `update` is padded with zeros to whole blocks, as GCM pads its two inputs. */
class BlockHash extends Mac {
  constructor(kernel: Kernel, key: Uint8Array, expectedLength?: number, ...surplus: []) {
    checkInteger(expectedLength ?? 0, 'expectedLength');
    super(kernel, checkBlock(key, 'key'), ...surplus);
  }

  override update(data: Uint8Array, ...surplus: []): this {
    checkNoSurplusButIndex(surplus, 'update(data), once for each piece');
    this.checkOpen();
    this.run(AUTHENTICATE | KEEP, checkBytes(data, 'data'));
    return this;
  }
}

/** What `ghash.create` makes. */
export class GHASH extends BlockHash {
  constructor(...args: Arguments) {
    super(GHASH_KERNEL, ...args);
  }
}

/** What `polyval.create` makes. */
export class Polyval extends BlockHash {
  constructor(...args: Arguments) {
    super(POLYVAL, ...args);
  }
}

/** noble sizes its tables by `expectedLength`. There are none here, so it has no effect. */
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
  (...args: Arguments) => new GHASH(...args),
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
  (...args: Arguments) => new Polyval(...args),
);
