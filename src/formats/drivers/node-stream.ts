// A program as one of Node's `Transform`s. As with `createCipheriv`, each write is converted at once
// on this thread, so a stream holds only its partial chunk. Only a password hash is waited for.

import { Transform, type TransformCallback } from 'node:stream';
import { viewOf } from '../../base/bytes.js';
import { allocateResult } from '../../engine/memory.js';
import { convertSync } from '../batch.js';
import { type Derivation, Machine, type Program, type Task } from '../machine.js';
import { type Batch, outputLength } from '../payload.js';

export class ProgramStream extends Transform {
  readonly #machine: Machine;
  readonly #encoder: Program['encoder'];
  /** Stops the password hash, if there has been one. */
  #hashing: AbortController | undefined;

  constructor(program: Program) {
    super();
    this.#machine = new Machine(program);
    this.#encoder = program.encoder;
  }

  override _transform(chunk: Uint8Array, _: string, done: TransformCallback): void {
    // A machine expects `slice` to copy, and a `Buffer`'s does not.
    this.#run(this.#machine.feed(viewOf(chunk, 0, chunk.length)), done);
  }

  override _flush(done: TransformCallback): void {
    this.#run(this.#machine.feed(undefined), (error) => {
      this.#machine.destroy();
      done(error, error ? undefined : this.#encoder?.final());
    });
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#machine.destroy();
    this.#hashing?.abort();
    done(error);
  }

  #run(tasks: Iterator<Task, void>, done: (error?: Error) => void): void {
    try {
      // A listener for the output may destroy the stream, which wipes the key.
      while (!this.destroyed) {
        const task = tasks.next().value;
        if (!task) break;
        if (task.kind === 'batch') this.#convert(task);
        else if (task.kind === 'literal') this.#output(task.bytes);
        else if (task.kind === 'derivation') {
          this.#derive(task).then(() => this.#run(tasks, done), done);
          return;
        }
      }
    } catch (error) {
      done(error as Error);
      return;
    }
    done();
  }

  #derive(task: Derivation): Promise<void> {
    this.#hashing = new AbortController();
    return task.run(this.#hashing.signal);
  }

  #convert(batch: Batch): void {
    const output = allocateResult(outputLength(batch));
    const { bytes, fault } = convertSync(batch, output);
    this.#output(fault ? bytes.slice() : bytes);
    if (!fault) return;
    output.fill(0);
    throw fault;
  }

  #output(bytes: Uint8Array): void {
    const piece = this.#encoder ? this.#encoder.update(bytes) : bytes;
    if (piece.length > 0) this.push(piece);
  }
}
