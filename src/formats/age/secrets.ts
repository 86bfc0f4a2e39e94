import { wipe } from '../../base/bytes.js';

/** The secrets of one message. Any that arrives after they were wiped is wiped at once. */
export class Secrets {
  readonly #all: Uint8Array[] = [];
  #areWiped = false;

  constructor(first: Uint8Array | undefined) {
    if (first) this.keep(first);
  }

  keep(secret: Uint8Array): Uint8Array {
    this.#all.push(secret);
    if (this.#areWiped) this.wipe();
    return secret;
  }

  /** Runs a check whose refusal ends the message before anyone else could wipe it. */
  orWipe<Result>(check: () => Result): Result {
    try {
      return check();
    } catch (error) {
      this.wipe();
      throw error;
    }
  }

  readonly wipe = (): void => {
    this.#areWiped = true;
    wipe(...this.#all.splice(0));
  };
}
