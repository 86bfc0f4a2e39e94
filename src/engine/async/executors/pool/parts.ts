// One pass over a long message on several threads. Each part starts from a copy of the message's
// state, seeks to its place in the keystream and sums its own data. The sums are joined in order.

import { EMPTY } from '../../../../base/bytes.js';
import { JOIN, KEEP, SEEK, WRITES, XOR } from '../../../abi.js';
import { type Operation, operation, withCounter } from '../../../operation.js';
import { perform } from '../../../sync/perform.js';
import { sliceBytes } from './job.js';
import { threadLimit } from './threads.js';

/** Parts are multiples of this, so that none but the last ends within a block or a page. */
const GRAIN_BYTES = 2 ** 16;

/** Whether each pass of `op` may be done in parts. They leave its keystream where it began. */
export function hasParts({ algorithm, steps }: Operation): boolean {
  return !algorithm.plan && (algorithm.definition.steps & SEEK) !== 0 && !(steps & KEEP);
}

/** `pass` has one step over the data, and a kept state. `run` does a part as one job. */
export async function performInParts(
  pass: Operation,
  run: (part: Operation) => Promise<unknown>,
): Promise<boolean> {
  const { algorithm, steps, key: state, input, output } = pass;
  const share = GRAIN_BYTES * Math.ceil(input.length / threadLimit() / GRAIN_BYTES);
  const size = Math.min(share, sliceBytes(pass));
  const underWay: { part: Operation; ended: Promise<unknown> }[] = [];

  function start(at: number): void {
    const part = operation(algorithm, SEEK | steps, state.slice());
    part.input = input.subarray(at, at + size);
    part.output = steps & WRITES ? output.subarray(at, at + size) : EMPTY;
    const ended = run(withCounter(part, at));
    // It is awaited only in its turn.
    ended.catch(() => {});
    underWay.push({ part, ended });
  }

  function join({ key, input: { length } }: Operation): void {
    const joining = operation(algorithm, JOIN | KEEP, state);
    joining.aad = key;
    if (!(steps & XOR)) perform(withCounter(joining, length));
    key.fill(0);
  }

  try {
    for (let at = 0; at < input.length || underWay.length > 0; ) {
      // Two for each thread: one to work on, and one that is ready for when it is done.
      for (; at < input.length && underWay.length < 2 * threadLimit(); at += size) start(at);
      await underWay[0].ended;
      join(underWay[0].part);
      underWay.shift();
    }
    return true;
  } finally {
    // No part may write to the output once the call has failed.
    await Promise.allSettled(underWay.map(({ ended }) => ended));
    for (const { part } of underWay) part.key.fill(0);
  }
}
