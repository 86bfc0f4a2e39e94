// A program between a source and a sink, as files and pipes use it.

import { EMPTY } from '../../base/bytes.js';
import { type Signal, unlessAborted } from '../../base/signal.js';
import { borrow } from '../../engine/memory.js';
import type { Sink, Source } from '../io.js';
import type { Program } from '../machine.js';
import { type Loan, lend, SMALL_BYTES, SPARE_BYTES } from './budget.js';
import { Gatherer, PIPE_BYTES } from './gather.js';
import { DEPTH, Pipeline } from './pipeline.js';

/** After so many reads in a row that would empty a full pipe, a source is taken to be fast. */
const FULL_READS = 4;

/** Encrypts or decrypts one message, and wipes its secrets afterwards. */
export async function convertSource(
  program: Program,
  source: Source,
  sink: Sink,
  signal: Signal,
): Promise<void> {
  let fail: (error: unknown) => void;
  const outlet = { keepsBytes: false, write: sink, fail: (error: unknown) => fail(error) };
  const pipeline = new Pipeline(program, outlet, signal);
  // A bad chunk or an abort ends the conversion even while the source is waiting for input.
  const work = new Promise<void>((resolve, reject) => {
    fail = reject;
    pump(new Gatherer(source), pipeline).then(resolve, reject);
  });
  try {
    await unlessAborted(work, signal);
  } catch (error) {
    pipeline.stop(error);
    throw error;
  }
}

async function pump(source: Gatherer, pipeline: Pipeline): Promise<void> {
  // A read may wait for ever, as on an idle pipe, so it takes nothing of the budget until the source is fast.
  const own = borrow(SMALL_BYTES);
  try {
    // What needs no input comes first, such as asking for the passphrase of a new file.
    await pipeline.write(EMPTY);
    let [fullReads, needed] = [0, FULL_READS];
    for (let count = await source.read(own); count > 0; count = await source.read(own)) {
      await pipeline.write(own.subarray(0, count));
      fullReads = count >= PIPE_BYTES ? fullReads + 1 : 0;
      if (fullReads < needed || pipeline.batchBytes <= SMALL_BYTES) continue;
      if (await pumpLarge(source, pipeline)) break;
      // A source can fill small reads and no large one, and each try costs the wiping of a buffer.
      [fullReads, needed] = [0, 2 * needed];
    }
    await pipeline.end();
  } catch (error) {
    await pipeline.fail(error);
  } finally {
    own.fill(0);
    source.wipe();
  }
}

/**
 * Reads straight into borrowed buffers, for as long as the source fills them and the budget has one.
 * It reuses them meanwhile, since wiping one takes as long as converting it. Tells whether the
 * source has ended.
 */
async function pumpLarge(source: Gatherer, pipeline: Pipeline): Promise<boolean> {
  const half = SPARE_BYTES + pipeline.batchBytes;
  /** In the order of their last use, each with the end of that use. */
  const ring: { loan: Loan; used: Promise<void> }[] = [];
  try {
    for (;;) {
      const borrowed = ring.length <= DEPTH && lend(2 * half);
      const turn = borrowed ? { loan: borrowed, used: pipeline.idle } : ring.shift();
      if (!turn) return false;
      ring.push(turn);
      if (!borrowed) await turn.used;
      turn.loan.renew();

      const into = turn.loan.bytes.subarray(SPARE_BYTES, half);
      const count = await source.gather(into);
      await pipeline.writeInPlace(into.subarray(0, count), turn.loan.bytes.subarray(half));
      turn.used = pipeline.idle;
      if (count < into.length) return count === 0;
    }
  } finally {
    pipeline.idle.then(() => {
      for (const { loan } of ring) loan.giveBack();
    });
  }
}
