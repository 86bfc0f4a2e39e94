import { type Signal, throwIfAborted } from '../../base/signal.js';
import { KEY } from '../abi.js';
import { MAY_HAVE_ADDON } from '../host.js';
import type { Operation } from '../operation.js';
import { perform } from '../perform.js';
import { POOL } from './executors/pool.js';
import { THIS_THREAD } from './executors/this-thread.js';
import { placeOperation } from './request.js';
import { type Executor, withSnapshot } from './snapshot.js';

export type { Executor };

/**
 * As `perform`, without blocking. It has read all its inputs when it returns. The caller passes the
 * executor for its algorithm on WebCrypto, so that a bundle takes in only those that it can use.
 */
export async function performAsync(
  op: Operation,
  signal?: Signal,
  webCrypto?: Executor,
): Promise<boolean> {
  throwIfAborted(signal);
  // WebCrypto has no use for an expanded key.
  const where = placeOperation(op, false, webCrypto && (op.steps & KEY) !== 0);
  if (where === 'now') return perform(op);
  if (MAY_HAVE_ADDON && where === 'pool') return withSnapshot(op, signal, POOL);
  return withSnapshot(op, signal, (where === 'webcrypto' && webCrypto) || THIS_THREAD);
}
