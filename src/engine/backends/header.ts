// The header of a frame, for the two engines that run the Rust core.

import { outOfMemory, refusedByEngine } from '../../base/errors.js';
import type { Header } from '../../base/header.js';
import * as abi from '../abi.js';

export function writeHeader(frame: DataView, header: Header, level: number): void {
  frame.setUint32(abi.FAMILY_AT, header.definition.family, true);
  frame.setUint32(abi.ALGORITHM_AT, header.definition.id, true);
  frame.setUint32(abi.STEPS_AT, header.steps, true);
  frame.setUint32(abi.LEVEL_AT, level, true);
  frame.setUint32(abi.KEY_LENGTH_AT, header.keyLength, true);
  frame.setUint32(abi.NONCE_LENGTH_AT, header.nonceLength, true);
  frame.setUint32(abi.OPTION_AT, header.option, true);
  frame.setUint32(abi.COUNTER_AT, header.counterLow, true);
  frame.setUint32(abi.COUNTER_AT + 4, header.counterHigh, true);
  frame.setUint32(abi.DATA_LENGTH_AT, header.dataLength, true);
  frame.setUint32(abi.TAG_LENGTH_AT, header.tagLength, true);
  frame.setUint32(abi.AAD_LENGTH_AT, header.aadLength, true);
  frame.setUint32(abi.TAG_FIRST_AT, header.tagFirst ? 1 : 0, true);
}

/** The length of the state that the call left, or -1 for a bad tag. */
export function readResult(frame: DataView): number {
  const status = frame.getUint32(abi.STATUS_AT, true);
  if (status === 0) return frame.getInt32(abi.STATE_LENGTH_AT, true);
  if (status === abi.FORGED) return -1;
  throw errorFor(status);
}

/** For a `Failure` of the core. The arguments were checked, so it should refuse none. */
export function errorFor(failure: number): Error {
  return failure === abi.OUT_OF_MEMORY ? outOfMemory() : refusedByEngine();
}
