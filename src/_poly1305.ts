/** Poly1305 on its own. A key must never authenticate more than one message. @module */

import { checkSized } from './api/check.js';
import { defineMac, Mac } from './api/hash/mac.js';
import type { CMac, IHash2 } from './api/types.js';
import { wrapMacConstructor } from './compat/noble/wrappers.js';
import { POLY1305 } from './engine/kernels/poly1305.js';

/** noble 1's way to make a MAC with a 32-byte key from its incremental form. */
export function wrapConstructorWithKey<Instance extends IHash2>(
  create: (key: Uint8Array) => Instance,
): CMac<Instance> {
  return wrapMacConstructor(32, create);
}

/** What `poly1305.create` makes. */
export class Poly1305 extends Mac {
  constructor(key: Uint8Array, ...surplus: []) {
    super(POLY1305, checkSized(key, 'key', [32]), ...surplus);
  }
}

export type CHash = CMac<Poly1305>;

/**
 * The 16-byte tag of a message under a 32-byte one-time key (RFC 8439).
 *
 * @example
 * const tag = poly1305(message, key);
 * const same = poly1305.create(key).update(message).digest();
 */
export const poly1305: CHash = /* @__PURE__ */ defineMac(
  POLY1305,
  [32],
  (key, ...surplus: []) => new Poly1305(key, ...surplus),
);
