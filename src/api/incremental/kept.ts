import { EMPTY } from '../../base/bytes.js';
import { type FINISH, KEEP, type VERIFY } from '../../engine/abi.js';
import { releaseState } from '../../engine/memory.js';
import { type Operation, operation } from '../../engine/operation.js';
import type { Perform } from './parts.js';

/** A kernel in the middle of a message. Its state is bytes that go through the frame at each call. */
export class KeptKernel {
  readonly #perform: Perform;
  readonly #op: Operation;
  readonly #step: number;

  /**
   * `start` has the key, the nonce and any associated data, and its steps include `KEEP`. `step`
   * is the one that goes over the data.
   */
  constructor(perform: Perform, start: Operation, step: number) {
    let last = start;
    if (start.algorithm.plan) {
      // Such a mode derives a key or a nonce, and its last operation starts the kernel.
      for (last of start.algorithm.plan(start) as Iterable<Operation>) perform(last);
    } else {
      perform(start);
    }
    this.#perform = perform;
    this.#op = operation(last.algorithm, 0, last.key);
    this.#op.option = last.option;
    this.#step = step;
  }

  /** Takes whole blocks. */
  advance(input: Uint8Array, output: Uint8Array): void {
    this.#run(KEEP, input, output);
  }

  /** Gives what `advance` would, and stays where it is. */
  peek(input: Uint8Array, output: Uint8Array): void {
    this.#run(0, input, output);
  }

  /** Takes the last bytes in place, and writes `tag` or says whether it holds. */
  finish(step: typeof FINISH | typeof VERIFY, last: Uint8Array, tag: Uint8Array): boolean {
    this.#op.tag = tag;
    this.#op.tagLength = tag.length;
    return this.#run(step, last, last);
  }

  wipe(): void {
    releaseState(this.#op);
  }

  #run(then: number, input: Uint8Array, output: Uint8Array): boolean {
    const op = this.#op;
    op.steps = this.#step | then;
    op.input = input;
    op.output = output;
    const isAuthentic = this.#perform(op);
    op.input = op.output = EMPTY;
    return isAuthentic;
  }
}
