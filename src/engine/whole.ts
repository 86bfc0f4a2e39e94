import { pool } from '#native';
import { admitted, capture, release } from './admission.js';
import type { Operation } from './operation.js';
import { isNative } from './paced.js';
import { perform } from './perform.js';
import { type Signal, throwIfAborted } from './queue.js';

/**
 * Runs a kernel's operation that cannot be sliced, however long it takes, as one job. It captures
 * everything, and the associated data must fit in the window. Without the addon, it blocks.
 */
export async function performWhole(op: Operation, signal?: Signal): Promise<boolean> {
  throwIfAborted(signal);
  if (!pool || !isNative(op)) return perform(op);
  const own = capture(op);
  own.input = new Uint8Array(op.input);
  own.tag = op.tag;
  try {
    return await admitted(() => pool.perform(own, signal), signal);
  } finally {
    own.input.fill(0);
    release({ ...own, tag: undefined });
  }
}
