import { pool } from '#native';
import type { Operation } from '../operation.js';
import { perform } from '../sync/perform.js';
import { capture } from './capture.js';
import { isNative } from './paced.js';
import { type Signal, throwIfAborted } from './signal.js';

/**
 * Runs a kernel's operation that cannot be sliced, however long it takes, as one job. It captures
 * everything, and the associated data must fit in the window. Without the addon, it blocks.
 */
export async function performWhole(op: Operation, signal?: Signal): Promise<boolean> {
  throwIfAborted(signal);
  if (!pool || !isNative(op)) return perform(op);
  const own = { ...op, input: new Uint8Array(op.input) };
  const copies = [own.input, ...capture(own)];
  const run = () => pool.perform(own, signal, Number.POSITIVE_INFINITY);
  try {
    const isAuthentic = await pool.admitJob(run, signal);
    if (own.tag) op.tag?.set(own.tag);
    return isAuthentic;
  } finally {
    for (const copy of copies) copy.fill(0);
  }
}
