// Runs a machine's tasks through the engine, several batches at a time, and hands their results
// to an outlet in order. It holds buffers only for the batches under way, and uses no timer.

import { EMPTY, isIntact, viewOf } from '../../base/bytes.js';
import { bufferDetached } from '../../base/errors.js';
import { type Signal, throwIfAborted } from '../../base/signal.js';
import { placeChunks } from '../../engine/async/chunks.js';
import { inOneTurn } from '../../engine/async/event-loop.js';
import { allocateResult } from '../../engine/memory.js';
import { convert, convertApart, convertSync } from '../batch.js';
import { type Encoder, Machine, type Program } from '../machine.js';
import { type Batch, inputLength, outputLength, split } from '../payload.js';
import { Allowance } from './allowance.js';
import { canLend, LARGE_BYTES, SMALL_BYTES, SPARE_BYTES } from './budget.js';
import { copied, inPlace, type Workspace } from './workspace.js';

/** How many batches may be under way while more input is taken: two converted, and one written. */
export const DEPTH = 3;

export interface Outlet {
  /** Whether `write` just keeps what it is given, which is then all of a new buffer. */
  readonly keepsBytes: boolean;
  write(bytes: Uint8Array): void | Promise<void>;
  /** Is told of the first error, once all that came before it has been written. */
  fail(error: unknown): void;
}

export class Pipeline {
  readonly #machine: Machine;
  readonly #encoder: Encoder | undefined;
  readonly #outlet: Outlet;
  readonly #signal: Signal;
  /** Whether the engine's output is itself what the outlet keeps. */
  readonly #isOutputKept: boolean;

  /** Settles when all work so far has ended. It never rejects: an error stops the pipeline. */
  #written = Promise.resolve();
  /** The same for each batch that is under way, the oldest first. */
  readonly #underWay: Promise<void>[] = [];
  readonly #allowance = new Allowance();
  #batchBytes = 0;
  #stopped: { reason: unknown } | undefined;

  constructor(program: Program, outlet: Outlet, signal: Signal) {
    this.#machine = new Machine(program);
    this.#encoder = program.encoder;
    this.#outlet = outlet;
    this.#signal = signal;
    this.#isOutputKept = outlet.keepsBytes && !program.encoder;
  }

  /** How much input is worth giving at once. It is 0 until the first chunk. */
  get batchBytes(): number {
    return this.#batchBytes;
  }

  /** Settles when the work on all input so far has ended, well or badly. */
  get idle(): Promise<void> {
    return this.#written;
  }

  /** Settles when `piece` may be reused, and there is room for more. `name` is for an error. */
  write(piece: Uint8Array, name = 'input'): Promise<void> {
    return this.#feed(viewOf(piece, 0, piece.length), name);
  }

  /**
   * As `write`, in one batch and without a copy. Until it is `idle` the pipeline may use `piece`, a
   * chunk's length of the buffer before it, and `room` for the result.
   */
  writeInPlace(piece: Uint8Array, room: Uint8Array): Promise<void> {
    return this.#feed(piece, 'input', room);
  }

  /** Ends the input, and settles when the whole result has been written. */
  async end(): Promise<void> {
    await this.#feed(undefined, 'input');
    this.#queue(() => this.#hand(this.#encoder?.final() ?? EMPTY));
    await this.#written;
    this.#check();
    this.#machine.destroy();
  }

  /** Fails with `error` once the earlier input has been written, unless that has a fault itself. */
  async fail(error: unknown): Promise<never> {
    this.#queue(() => Promise.reject(error));
    await this.#written;
    throw this.#stopped?.reason;
  }

  /** Writes nothing more, and wipes the keys. Batches under way give their buffers back later. */
  stop(reason: unknown): void {
    this.#stopped ??= { reason };
    this.#machine.destroy();
  }

  #check(): void {
    if (this.#stopped) throw this.#stopped.reason;
    throwIfAborted(this.#signal);
  }

  async #feed(piece: Uint8Array | undefined, name: string, room?: Uint8Array): Promise<void> {
    const length = piece?.length ?? 0;
    const check = (): void => {
      this.#check();
      if (piece && !isIntact(piece, length)) throw bufferDetached(name);
    };
    try {
      check();
      const tasks = this.#machine.feed(piece);
      for (;;) {
        let task = tasks.next().value;
        while (task && task.kind === 'pause') {
          task = (await inOneTurn(() => tasks.next(), check)).value;
        }
        if (!task) return;
        if (task.kind === 'derivation') await task.run(this.#signal);
        else if (task.kind === 'literal') await this.#queue(() => this.#emit(task.bytes));
        else if (room && task.body.buffer === room.buffer)
          await this.#start(task, inPlace(task, room));
        else if (this.#needsNoCopy(task))
          await this.#allowance.spend(inputLength(task), () => this.#convertHere(task), check);
        else await this.#startCopies(task, check);
        check();
      }
    } catch (error) {
      await this.fail(error);
    }
  }

  /** Whether `batch` is next to come out, and can be done in one step that no thread disturbs. */
  #needsNoCopy(batch: Batch): boolean {
    return (
      this.#isOutputKept &&
      this.#underWay.length === 0 &&
      placeChunks(batch.payload.cipher, inputLength(batch)) === 'now' &&
      batch.body.buffer instanceof ArrayBuffer
    );
  }

  #convertHere(batch: Batch): void {
    const output = allocateResult(outputLength(batch));
    const { bytes, fault } = convertSync(batch, output);
    this.#hand(fault ? bytes.slice() : bytes);
    if (!fault) return;
    output.fill(0);
    throw fault;
  }

  /**
   * Copies, since a caller's bytes could change between a chunk's check and its decryption. A host
   * that converts chunks apart makes its own copies.
   */
  async #startCopies(whole: Batch, check: () => void): Promise<void> {
    for (let rest: Batch | undefined = whole; rest; ) {
      check();
      const apart = this.#isOutputKept && this.#underWay.length === 0 && convertApart(rest, check);
      const handed = apart ? this.#handEach(await apart) : 0;
      const size = canLend(2 * (this.#batchBytes + SPARE_BYTES)) ? this.#batchBytes : 0;
      const count = Math.ceil((size || SMALL_BYTES) / whole.payload.cipher.chunkLength);
      const [batch, others]: [Batch, Batch?] = split(rest, handed || count);
      if (!handed) await this.#start(batch, copied(batch, this.#isOutputKept));
      rest = others;
    }
  }

  /** Gives how many there were. Those that the outlet does not get are wiped. */
  #handEach(chunks: Uint8Array[]): number {
    let handed = 0;
    try {
      for (; handed < chunks.length; handed++) this.#hand(chunks[handed]);
      return handed;
    } finally {
      for (const chunk of chunks.slice(handed)) chunk.fill(0);
    }
  }

  /** Starts a batch. Gives what to wait for before the next. */
  #start(batch: Batch, space: Workspace): Promise<void> | undefined {
    const converted = convert(batch, space.input, space.output, this.#signal);
    const ended = converted.then(space.freeInput, space.freeInput);
    let isHandedOver = false;
    const emitted = this.#queue(async () => {
      const { bytes, fault } = await converted;
      this.#check();
      isHandedOver = this.#isOutputKept && !fault;
      await this.#emit(this.#isOutputKept && fault ? bytes.slice() : bytes);
      if (fault) throw fault;
    });
    // Even if the pipeline stops first, the workspace is in use until the engine has done.
    this.#written = emitted.then(async () => {
      await ended;
      if (!isHandedOver) space.freeOutput();
      this.#underWay.shift();
    });
    this.#underWay.push(this.#written);

    // Until one batch has come out, nobody may be reading at all.
    const mayRunAhead = space.isBudgeted && this.#batchBytes > 0;
    // An encoder cannot pause, so it gets only small batches.
    const isLarge = !this.#encoder && placeChunks(batch.payload.cipher, LARGE_BYTES) === 'pool';
    this.#batchBytes = isLarge ? LARGE_BYTES : SMALL_BYTES;
    return mayRunAhead ? this.#underWay[this.#underWay.length - 1 - DEPTH] : this.#written;
  }

  /** Runs `step` after all earlier work, unless the pipeline has stopped. Its error stops it. */
  #queue(step: () => void | Promise<void>): Promise<void> {
    this.#written = this.#written.then(async () => {
      try {
        if (!this.#stopped) await step();
      } catch (error) {
        if (this.#stopped) return;
        this.stop(error);
        this.#outlet.fail(error);
      }
    });
    return this.#written;
  }

  #emit(bytes: Uint8Array): void | Promise<void> {
    const encoder = this.#encoder;
    if (!encoder) return this.#hand(bytes);
    return inOneTurn(() => encoder.update(bytes)).then((text) => this.#hand(text));
  }

  #hand(bytes: Uint8Array): void | Promise<void> {
    this.#check();
    if (bytes.length > 0) return this.#outlet.write(bytes);
  }
}
