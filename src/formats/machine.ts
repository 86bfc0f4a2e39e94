// A format is a synchronous state machine. It is written as a generator that reads its input from
// the top, and stops whenever it has used all that has arrived. What takes time, it does not do: it
// yields that as a task, and one of the drivers in `drivers/` decides when and where it runs.

import { EMPTY } from '../base/bytes.js';
import type { Signal } from '../base/signal.js';
import type { Batch } from './payload.js';

/** Bytes that are the next part of the result as they are. */
export interface Literal {
  readonly kind: 'literal';
  readonly bytes: Uint8Array;
}

/** A password hash, which must have ended before the machine goes on. */
export interface Derivation {
  readonly kind: 'derivation';
  run(signal: Signal): Promise<void>;
}

/** Comes before a step that takes time although it may give no task, such as reading armor. */
export interface Pause {
  readonly kind: 'pause';
}

export type Task = Literal | Batch | Derivation | Pause;

/** Part of a machine. It yields `undefined` to wait for input. */
export type Steps<Result = void> = Generator<Task | undefined, Result, void>;

/** Gives the next bytes, or `undefined` at the end. They are valid until it is asked again. */
export type Pieces = () => Steps<Uint8Array | undefined>;

/** A machine's input, which may arrive cut anywhere. */
export class Reader {
  readonly #pieces: Pieces;
  /** What was put back, the next bytes last. */
  readonly #unread: Uint8Array[] = [];

  constructor(pieces: Pieces) {
    this.#pieces = pieces;
  }

  /** As many bytes as are at hand, and at least one, or `undefined` at the end. */
  *next(): Steps<Uint8Array | undefined> {
    let piece = this.#unread.pop();
    if (piece) return piece;
    do piece = yield* this.#pieces();
    while (piece?.length === 0);
    return piece;
  }

  unread(bytes: Uint8Array): void {
    if (bytes.length > 0) this.#unread.push(bytes);
  }

  /** A copy of the next `length` bytes, or of fewer if the input ends first. */
  *take(length: number): Steps<Uint8Array> {
    const bytes = new Uint8Array(length);
    for (let filled = 0; filled < length; ) {
      const piece = yield* this.next();
      if (!piece) return bytes.subarray(0, filled);
      const part = piece.subarray(0, length - filled);
      bytes.set(part, filled);
      filled += part.length;
      this.unread(piece.subarray(part.length));
    }
    return bytes;
  }

  /** As `take`, but the bytes stay to be read. */
  *peek(length: number): Steps<Uint8Array> {
    const piece = (yield* this.next()) ?? EMPTY;
    this.unread(piece);
    // A piece that is long enough stays whole.
    if (piece.length >= length) return piece.slice(0, length);
    const bytes = yield* this.take(length);
    this.unread(bytes);
    return bytes;
  }
}

/** Rewrites the results of the tasks, in their order. What it returns is in a new buffer. */
export interface Encoder {
  update(bytes: Uint8Array): Uint8Array;
  final(): Uint8Array;
}

/** One direction of a format, for one message. */
export interface Program {
  readonly encoder?: Encoder;
  steps(input: Reader): Steps;
  /** Wipes the keys, which the tasks need even after `steps` has returned. */
  readonly wipe: () => void;
}

/** A program, and the place that it has reached. */
export class Machine {
  readonly #program: Program;
  readonly #steps: Steps;
  /** What has arrived and not been read, or `undefined` after the end. */
  #piece: Uint8Array | undefined = EMPTY;

  constructor(program: Program) {
    this.#program = program;
    this.#steps = program.steps(new Reader(() => this.#nextPiece()));
  }

  /**
   * The tasks that the next piece of input makes possible, where `undefined` is the end. A task's
   * bytes are valid until the next task is asked for. After the last, `piece` is not read again.
   */
  *feed(piece: Uint8Array | undefined): Generator<Task, void, void> {
    this.#piece = piece;
    for (let task = this.#steps.next().value; task; task = this.#steps.next().value) yield task;
  }

  /** Ends the message wherever it stands, and wipes its keys and its partial chunk. */
  destroy(): void {
    this.#steps.return();
    this.#piece = undefined;
    this.#program.wipe();
  }

  *#nextPiece(): Steps<Uint8Array | undefined> {
    while (this.#piece?.length === 0) yield;
    const piece = this.#piece;
    this.#piece &&= EMPTY;
    return piece;
  }
}
