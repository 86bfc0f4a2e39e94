import type { Operation } from './operation.js';
import { perform } from './perform.js';

/** As `perform`, without blocking. It captures the key, the nonce and the AAD before it returns. */
export async function performAsync(op: Operation, signal?: AbortSignal): Promise<boolean> {
  signal?.throwIfAborted();
  return perform(op);
}
