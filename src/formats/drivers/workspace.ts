// The memory in which the pipeline converts a batch.

import { viewOf } from '../../base/bytes.js';
import { allocateResult } from '../../engine/memory.js';
import { type Batch, inputLength, outputLength } from '../payload.js';
import { lend } from './budget.js';

export interface Workspace {
  readonly input: Uint8Array;
  readonly output: Uint8Array;
  /** Whether the budget covers it. Only such work may run ahead of the outlet. */
  readonly isBudgeted: boolean;
  /** Is called when the engine has done with the input. */
  freeInput(): void;
  /** Is called when the outlet has done with the output, unless it keeps that. */
  freeOutput(): void;
}

/** An output that `isKept` by the outlet is all of a new buffer. */
export function copied(batch: Batch, isKept: boolean): Workspace {
  const inputLoan = lend(inputLength(batch));
  const outputLoan = isKept ? undefined : lend(outputLength(batch));
  const input = inputLoan?.bytes ?? new Uint8Array(inputLength(batch));
  const output = outputLoan?.bytes ?? allocateResult(outputLength(batch));
  input.set(batch.head);
  input.set(batch.body, batch.head.length);
  return {
    input,
    output,
    isBudgeted: inputLoan !== undefined && (isKept || outputLoan !== undefined),
    freeInput: inputLoan?.giveBack ?? (() => input.fill(0)),
    freeOutput: outputLoan?.giveBack ?? (() => output.fill(0)),
  };
}

/** Puts the head just before the body, in a buffer that the source borrowed and will give back. */
export function inPlace(batch: Batch, room: Uint8Array): Workspace {
  const input = viewOf(batch.body, -batch.head.length, inputLength(batch));
  input.set(batch.head);
  const output = room.subarray(0, outputLength(batch));
  return { input, output, isBudgeted: true, freeInput() {}, freeOutput() {} };
}
