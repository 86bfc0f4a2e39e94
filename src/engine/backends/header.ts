// The header of a frame, for the two engines that run the Rust core. It is `Header` in
// `crates/core/src/frame.rs`.

import { codedError, outOfMemory } from '../../base/errors.js';
import { KEY } from '../abi.js';
import type { Kernel, Operation } from '../operation.js';

const FORGED = 1;
const OUT_OF_MEMORY = 3;

export function writeHeader(header: DataView, op: Operation, length: number, level: number): void {
  const kernel = op.algorithm as Kernel;
  header.setUint32(0, kernel.family.id, true);
  header.setUint32(4, kernel.id, true);
  header.setUint32(8, op.steps, true);
  header.setUint32(12, level, true);
  header.setUint32(16, op.steps & KEY ? op.key.length : 0, true);
  header.setUint32(20, op.nonce.length, true);
  header.setUint32(24, op.option, true);
  header.setUint32(28, op.counterLow, true);
  header.setUint32(32, op.counterHigh, true);
  header.setUint32(36, length, true);
  header.setUint32(40, op.tagLength, true);
  header.setUint32(44, op.aad.length, true);
  header.setUint32(48, kernel.tagFirst ? 1 : 0, true);
}

/** The length of the state that the call left, or -1 for a bad tag. */
export function readResult(header: DataView): number {
  const status = header.getUint32(60, true);
  if (status === 0) return header.getInt32(56, true);
  if (status === FORGED) return -1;
  throw status === OUT_OF_MEMORY
    ? outOfMemory()
    : codedError('ERR_INVALID_ARGUMENT', 'the engine refused the call');
}
