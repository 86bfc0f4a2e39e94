// A pipe gives 64 KiB at a time. Converting and writing so little costs more than the cipher does,
// so a long read of a fast pipe is put together from many short ones.

import { EMPTY } from '../../base/bytes.js';
import { borrow } from '../../engine/memory.js';
import type { Source } from '../io.js';

/** What a full pipe holds on Linux and macOS. */
export const PIPE_BYTES: number = 2 ** 16;
/** The longest that bytes which have arrived wait for others. */
const LINGER_MILLISECONDS = 20;

export class Gatherer {
  readonly #source: Source;
  /** A read that outlasts the wait cannot be taken back, so it goes here and not to the caller. */
  #spare = EMPTY;
  /** That read. Its bytes, its end or its error are the next that the source gives. */
  #ahead: Promise<number> | undefined;

  constructor(source: Source) {
    this.#source = source;
  }

  /** One read. From outside, `into` must have room for `PIPE_BYTES`. */
  async read(into: Uint8Array): Promise<number> {
    if (!this.#ahead) return this.#source(into);
    const count = await this.#ahead;
    this.#ahead = undefined;
    into.set(this.#spare.subarray(0, count));
    return count;
  }

  /** Reads until `into` is full, or the source ends or is slow. Only the end gives 0. */
  async gather(into: Uint8Array): Promise<number> {
    let filled = await this.read(into);
    if (filled === 0 || filled === into.length) return filled;

    if (this.#spare === EMPTY) this.#spare = borrow(PIPE_BYTES);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const deadline = new Promise<0>((resolve) => {
      timer = setTimeout(resolve, LINGER_MILLISECONDS, 0);
    });
    while (filled < into.length) {
      this.#ahead = this.#source(this.#spare.subarray(0, into.length - filled));
      if (!(await Promise.race([deadline, this.#ahead]).catch(() => 0))) break;
      filled += await this.read(into.subarray(filled));
    }
    clearTimeout(timer);
    return filled;
  }

  /** Wipes what it has read, and what it may still read. */
  wipe(): void {
    const wipe = (): void => void this.#spare.fill(0);
    wipe();
    this.#ahead?.then(wipe, wipe);
  }
}
