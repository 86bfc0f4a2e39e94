// A program on this thread, for hosts without web streams and for data that is already at hand.

import { checkNoSurplus, checkNoSurplusButIndex, plainBytes } from '../../api/check.js';
import type { Bytes } from '../../api/types.js';
import { codedError, destroyed } from '../../base/errors.js';
import { convertSync } from '../batch.js';
import { type Literal, Machine, type Program } from '../machine.js';
import { type Batch, outputLength } from '../payload.js';

/** Encrypts or decrypts one message that arrives in pieces. */
export interface Converter {
  /** Takes the next bytes of the input, and gives the next bytes of the result: often none. */
  update(data: Uint8Array): Bytes;
  /** Ends the input, gives the last bytes of the result, and wipes the key. */
  final(): Bytes;
  /** Wipes the key of a message that will not be finished. */
  destroy(): void;
}

/** The program must have no password hash, pause or encoder. `name` is for an error. */
export function converter(program: Program, name: string): Converter {
  const machine = new Machine(program);
  /** What every later call throws. After a bad chunk, `final` must not succeed. */
  let refusal: (() => unknown) | undefined;

  function close(reason: () => unknown): void {
    refusal ??= reason;
    machine.destroy();
  }

  function feed(piece: Uint8Array | undefined): Bytes {
    if (refusal) throw refusal();
    try {
      return run(machine, [piece]);
    } catch (error) {
      close(() => error);
      throw error;
    }
  }

  return {
    update(data, ...surplus: []) {
      checkNoSurplusButIndex(surplus, 'update(data), once for each piece');
      return feed(plainBytes(data, 'data'));
    },
    final(...surplus: []) {
      checkNoSurplus(surplus, 'final(), after update(data) for the last piece');
      const bytes = feed(undefined);
      close(() => codedError('ERR_DESTROYED', 'final() was already called'));
      return bytes;
    },
    destroy: () => close(() => destroyed(name)),
  };
}

/** A whole message, under the same conditions. */
export function convertAll(program: Program, data: unknown): Bytes {
  const machine = new Machine(program);
  try {
    return run(machine, [plainBytes(data, 'data'), undefined]);
  } finally {
    machine.destroy();
  }
}

/** Lists the tasks first, so that the result is allocated once and written where it stays. */
function run(machine: Machine, pieces: (Uint8Array | undefined)[]): Bytes {
  const tasks: (Literal | Batch)[] = [];
  const copies: Uint8Array[] = [];

  /** The machine reuses a batch's head, so that is copied. */
  function addBatch(batch: Batch): void {
    const head = batch.head.slice();
    copies.push(head);
    tasks.push({ ...batch, head });
  }

  try {
    for (const piece of pieces) {
      for (const task of machine.feed(piece)) {
        if (task.kind === 'batch') addBatch(task);
        else tasks.push(task as Literal);
      }
    }
    return perform(tasks);
  } finally {
    for (const copy of copies) copy.fill(0);
  }
}

function perform(tasks: (Literal | Batch)[]): Bytes {
  const lengths = tasks.map((task) =>
    task.kind === 'batch' ? outputLength(task) : task.bytes.length,
  );
  const result = new Uint8Array(lengths.reduce((sum, length) => sum + length, 0));
  let at = 0;
  for (const [i, task] of tasks.entries()) {
    const output = result.subarray(at, at + lengths[i]);
    at += output.length;
    if (task.kind === 'literal') {
      output.set(task.bytes);
      continue;
    }
    const { fault } = convertSync(task, output);
    if (fault) {
      result.fill(0, 0, at);
      throw fault;
    }
  }
  return result;
}
