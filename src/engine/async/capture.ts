import type { Operation } from '../operation.js';

/**
 * Gives `op` copies of all but its data, and returns them for the caller to wipe. A nonce or
 * associated data can be secret too: those of a KDF are.
 */
export function capture(op: Operation): Uint8Array[] {
  return (['key', 'nonce', 'aad', 'tag'] as const).map((name) => {
    const copy = new Uint8Array(op[name] ?? []);
    op[name] &&= copy;
    return copy;
  });
}
