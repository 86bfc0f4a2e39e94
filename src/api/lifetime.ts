import { destroyed } from '../base/errors.js';

/**
 * The time for which an object's key may be used. A getter among a call's arguments can call
 * `destroy()`, so the wiping waits until that call has returned. None goes on under a wiped key.
 */
export class Lifetime {
  readonly #name: string;
  readonly #wipe: () => void;
  #calls = 0;
  #isOver = false;

  constructor(name: string, wipe: () => void) {
    this.#name = name;
    this.#wipe = wipe;
  }

  /** Runs `call`, which must be done with the key when it returns. */
  use<Result>(call: () => Result): Result {
    if (this.#isOver) throw destroyed(this.#name);
    this.#calls++;
    try {
      return call();
    } finally {
      if (--this.#calls === 0 && this.#isOver) this.#wipe();
    }
  }

  end(): void {
    this.#isOver = true;
    if (this.#calls === 0) this.#wipe();
  }
}
