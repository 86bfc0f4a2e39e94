// The chunk pipeline. It reads one batch while the engine converts others and an earlier one is
// written. Batches live in a ring of reused buffers, so memory does not grow with the message, and
// a slow sink holds back the source.

import { allocShared } from '../api/shared.js';
import type { Sink, Source } from './io.js';
import {
  type Batch,
  type Outcome,
  openBatch,
  type Payload,
  sealBatch,
  TAG_BYTES,
} from './payload.js';

/** The batches in flight: one being read, two being converted and one being written. */
const DEPTH = 4;

/** Each has room for a whole number of chunks of plaintext, and for their tags and one more byte. */
const SMALL_BUFFER = 2 ** 16 + 2 ** 7;
const LARGE_BUFFER = 2 ** 20 + 2 ** 11;

/** Large buffers that were wiped, for the next message. V8 is slow to collect shared memory. */
const spare: Uint8Array[] = [];

class Slot {
  readonly input: Uint8Array;
  readonly output: Uint8Array;
  /** Settles when the slot's batch, and every earlier one, has been written or given up. */
  written: Promise<void> | undefined;

  constructor(size: number) {
    const allocate = (): Uint8Array =>
      size === LARGE_BUFFER ? (spare.pop() ?? allocShared(size)) : new Uint8Array(size);
    this.input = allocate();
    this.output = allocate();
  }

  release(canReuse: boolean): void {
    for (const buffer of [this.input, this.output]) {
      buffer.fill(0);
      if (canReuse && buffer.length === LARGE_BUFFER && spare.length < 2 * DEPTH)
        spare.push(buffer);
    }
  }
}

export function sealPayload(payload: Payload, source: Source, sink: Sink): Promise<void> {
  return run(payload, payload.cipher.chunkLength, sealBatch, source, sink);
}

export function openPayload(payload: Payload, source: Source, sink: Sink): Promise<void> {
  return run(payload, payload.cipher.chunkLength + TAG_BYTES, openBatch, source, sink);
}

/** `inputChunk` is the length of a whole chunk as the source gives it. */
async function run(
  payload: Payload,
  inputChunk: number,
  convert: (payload: Payload, batch: Batch) => Promise<Outcome>,
  source: Source,
  sink: Sink,
): Promise<void> {
  // Where the final chunk may be full, a chunk is known not to be final only by a byte after it.
  const lookahead = payload.finalCipher ? 1 : 0;
  const ring: Slot[] = [];
  let written = Promise.resolve();
  let hasFailed = false;

  /** Starts converting a batch, and queues its write behind the others. */
  function submit(slot: Slot, first: number, length: number, isFinal: boolean): Promise<void> {
    const batch = { first, isFinal, input: slot.input.subarray(0, length), output: slot.output };
    const previous = written;
    const converted = convert(payload, batch);
    written = slot.written = Promise.allSettled([previous, converted]).then(async () => {
      await previous;
      const { bytes, fault } = await converted;
      if (bytes.length > 0) await sink(bytes);
      if (fault) throw fault;
    });
    return written;
  }

  async function feed(fail: (error: unknown) => void): Promise<void> {
    let slot = new Slot(SMALL_BUFFER);
    let first = 0;
    let filled = 0;
    ring.push(slot);
    for (let turn = 1; ; ) {
      const chunks = Math.floor(slot.input.length / (payload.cipher.chunkLength + TAG_BYTES));
      const count = await source(slot.input.subarray(filled, chunks * inputChunk + lookahead));
      if (hasFailed) return slot.release(false);
      if (count === 0) return submit(slot, first, filled, true);
      filled += count;

      // Whole chunks go at once, so that a source that pauses holds none of them back.
      const whole = Math.floor((filled - lookahead) / inputChunk);
      if (whole === 0) continue;
      submit(slot, first, whole * inputChunk, false).catch(fail);
      const rest = slot.input.subarray(whole * inputChunk, filled);
      first += whole;

      // A message that outlasts one round of small buffers moves on to large ones.
      const place = turn++ % DEPTH;
      await ring[place]?.written;
      if (hasFailed) return;
      if (ring[place]?.input.length !== LARGE_BUFFER) {
        ring[place]?.release(false);
        ring[place] = new Slot(ring[place] ? LARGE_BUFFER : SMALL_BUFFER);
      }
      slot = ring[place];
      slot.input.set(rest);
      filled = rest.length;
    }
  }

  try {
    // A bad chunk ends the run even while the source is waiting for more input.
    await new Promise((resolve, reject) => feed(reject).then(resolve, reject));
  } catch (error) {
    hasFailed = true;
    // Batches before a fault in the source are still written, and their own faults come first.
    await written;
    throw error;
  } finally {
    // After a failure, a read may still be on its way into a buffer.
    for (const slot of ring) slot.release(!hasFailed);
  }
}
