// The chunk pipeline. It reads into one slot while the engine converts others and an earlier one is
// written. The slots form a ring, so memory does not grow with the message, and a slow sink holds
// back the source.
//
// A call to the engine costs as much as converting many chunks, so chunks wait for their slot to
// fill, but only for a moment. Slots start small, and grow while the source fills them in time.

import { batchBytes } from '../engine/async/chunks.js';
import type { Sink, Source } from './io.js';
import { openBatch, type Payload, sealBatch, TAG_BYTES } from './payload.js';
import { DEPTH, nextStage, Slot } from './slots.js';

/** The longest that a whole chunk waits for others. */
const LINGER_MS = 4;

export function sealPayload(payload: Payload, source: Source, sink: Sink): Promise<void> {
  return new Pipeline(payload, true, sink).run(source);
}

export function openPayload(payload: Payload, source: Source, sink: Sink): Promise<void> {
  return new Pipeline(payload, false, sink).run(source);
}

class Pipeline {
  readonly #payload: Payload;
  readonly #convert: typeof sealBatch;
  readonly #sink: Sink;
  /** The length of a whole chunk, before and after. */
  readonly #inputChunk: number;
  readonly #outputChunk: number;
  /** Where the final chunk may be full, a chunk is known not to be final only by a byte after it. */
  readonly #lookahead: number;

  readonly #ring = [new Slot(0)];
  /** The slot being read into: its place, its bytes, and how many of its chunks have gone on. */
  #place = 0;
  #filled = 0;
  #submitted = 0;
  /** The number of the next chunk in the message. */
  #number = 0;

  /** Settles when every batch so far has been written, or rejects with the first fault. */
  #written = Promise.resolve();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #wasSlow = false;
  #fail: (error: unknown) => void = () => {};
  #hasFailed = false;

  constructor(payload: Payload, isSealing: boolean, sink: Sink) {
    const { chunkLength } = payload.cipher;
    this.#payload = payload;
    this.#convert = isSealing ? sealBatch : openBatch;
    this.#sink = sink;
    this.#inputChunk = chunkLength + (isSealing ? 0 : TAG_BYTES);
    this.#outputChunk = chunkLength + (isSealing ? TAG_BYTES : 0);
    this.#lookahead = payload.finalCipher ? 1 : 0;
  }

  async run(source: Source): Promise<void> {
    try {
      // A bad chunk ends the run even while the source is waiting for more input.
      await new Promise((resolve, reject) => {
        this.#fail = reject;
        this.#feed(source).then(resolve, reject);
      });
    } catch (error) {
      this.#hasFailed = true;
      // Chunks before a fault in the source are still written, and their own faults come first.
      this.#submitWaiting();
      await this.#written;
      throw error;
    } finally {
      // After a failure, a read may still be on its way into the current slot.
      const busy = this.#hasFailed && this.#ring[this.#place];
      for (const slot of this.#ring) slot.release(slot !== busy);
    }
  }

  async #feed(source: Source): Promise<void> {
    while (!this.#hasFailed) {
      const slot = this.#ring[this.#place];
      const chunks = slot.capacity / this.#payload.cipher.chunkLength;
      const full = chunks * this.#inputChunk + this.#lookahead;
      const count = await source(slot.input.subarray(this.#filled, full));
      this.#filled += count;
      slot.used = Math.max(slot.used, this.#filled);
      if (this.#hasFailed) return slot.release(false);

      if (count === 0) {
        this.#submitWaiting();
        this.#submit(this.#filled - this.#submitted * this.#inputChunk, true);
        return this.#written;
      }
      if (this.#filled === full) {
        this.#submitWaiting();
        await this.#advance();
      } else if (this.#waiting() > 0) {
        this.#timer ??= setTimeout(() => {
          this.#wasSlow = true;
          this.#submitWaiting();
        }, LINGER_MS);
      }
    }
  }

  /** How many chunks are whole, known not to be final, and not yet submitted. */
  #waiting(): number {
    const known = Math.max(0, this.#filled - this.#lookahead);
    return Math.floor(known / this.#inputChunk) - this.#submitted;
  }

  #submitWaiting(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const count = this.#waiting();
    if (count > 0) this.#submit(count * this.#inputChunk, false);
    this.#submitted += count;
    this.#number += count;
  }

  /** Starts converting the slot's next `length` bytes, and queues their write behind the others. */
  #submit(length: number, isFinal: boolean): void {
    const slot = this.#ring[this.#place];
    const start = this.#submitted * this.#inputChunk;
    const converted = this.#convert(this.#payload, {
      first: this.#number,
      isFinal,
      input: slot.input.subarray(start, start + length),
      output: slot.output.subarray(this.#submitted * this.#outputChunk),
    });
    const previous = this.#written;
    this.#written = slot.written = Promise.allSettled([previous, converted]).then(async () => {
      await previous;
      const { bytes, fault } = await converted;
      if (bytes.length > 0) await this.#sink(bytes);
      if (fault) throw fault;
    });
    this.#written.catch(this.#fail);
  }

  /** Moves from a full slot to the next, once that is free, and takes any lookahead along. */
  async #advance(): Promise<void> {
    const full = this.#ring[this.#place];
    const place = (this.#place + 1) % DEPTH;
    const old: Slot | undefined = this.#ring[place];
    await old?.written;
    if (this.#hasFailed) return;

    const stage = this.#wasSlow
      ? full.stage
      : nextStage(full.stage, batchBytes(this.#payload.cipher) > 2 ** 20);
    if (old?.stage !== stage) {
      old?.release(true);
      this.#ring[place] = new Slot(stage);
    }
    this.#ring[place].input.set(full.input.subarray(this.#filled - this.#lookahead, this.#filled));
    this.#place = place;
    this.#filled = this.#lookahead;
    this.#submitted = 0;
    this.#wasSlow = false;
  }
}
