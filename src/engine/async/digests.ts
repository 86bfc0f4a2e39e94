import { hostDigests } from '#executors';
import { EMPTY } from '../../base/bytes.js';
import type { Signal } from '../../base/signal.js';
import { beginPortable, type HashState } from '../../portable/hash.js';
import { HASH, WHOLE } from '../kernels/hash.js';
import { type Operation, operation, type Plan } from '../operation.js';
import { type Digest, isPortable, withOperation } from '../sync/hashing.js';
import { performAsync } from './operations.js';
import { type Executor, type Scheduler, scheduler } from './scheduler.js';

const SLICE_BYTES = 16384;

/** On our own engines a digest is an operation like any other. */
const digestAsOperation: Executor<Digest, unknown> = {
  accepts: () => true,
  run: ({ hash, key, data, output }, signal) =>
    isPortable()
      ? completeInTurns(beginPortable(hash.portable, key), data, output, signal)
      : withOperation((op) => performAsync(op, signal), hash, key, data, output),
};

/** As `digest`, without blocking. It captures the key, and data of up to 1 MiB, at the call. */
export const digestAsync: Scheduler<Digest, unknown> = /* @__PURE__ */ scheduler(
  hostDigests,
  digestAsOperation,
);

function* nothing(): Plan {
  yield* [];
  return true;
}

/** Gives `state` all of `data` and ends it, as an asynchronous operation. */
export async function completeInTurns(
  state: Omit<HashState, 'clone'>,
  data: Uint8Array,
  output: Uint8Array,
  signal?: Signal,
): Promise<void> {
  function* plan({ input, tag }: Operation): Plan {
    for (let at = 0; at < input.length; at += SLICE_BYTES) {
      state.update(input.subarray(at, at + SLICE_BYTES));
      // A call can pause only at an operation.
      yield operation({ family: HASH, plan: nothing }, 0, EMPTY);
    }
    state.digestInto(tag as Uint8Array);
    return true;
  }
  const op = operation({ family: HASH, plan }, WHOLE, EMPTY, EMPTY, data);
  op.tag = output;
  op.tagLength = output.length;
  try {
    await performAsync(op, signal);
  } finally {
    state.destroy();
  }
}
