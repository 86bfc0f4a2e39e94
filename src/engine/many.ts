// Many short messages of XChaCha20-Poly1305 in one call, with one to a vector lane. The call's data
// is room for the results. Its associated data is a table, and then the bytes to which the entries
// point: `crates/core/src/many/table.rs` describes it.

import wasm from '#wasm/many';
import { copyInto, EMPTY } from '../base/bytes.js';
import * as abi from './abi.js';
import { DECRYPT, ENCRYPT, ENTRY_BYTES, KEY, LANE_BYTES, START, WINDOW_ROOM } from './abi.js';
import { backendFor } from './backends/select.js';
import { call } from './call.js';
import { borrow, giveBack } from './memory.js';
import { type Kernel, operation } from './operation.js';

/** The js engine has no lanes, and so none of its steps. */
export const SEALED_MESSAGES: Kernel = {
  family: { wasm },
  definition: abi.SEALED_MESSAGES,
  portable: { keyBytes: 0, stateBytes: 0, setKey() {} },
};

export const NONCE_BYTES = 24;
export const TAG_BYTES = 16;
/** How much longer a sealed message is than its data. */
export const OVERHEAD: number = NONCE_BYTES + TAG_BYTES;

/** Checked arguments. Every length has been read, so no code of a caller's runs from here on. */
export interface Messages {
  readonly key: Uint8Array;
  readonly inputs: Uint8Array[];
  readonly lengths: number[];
  readonly aads: Uint8Array[];
  readonly aadLengths: number[];
  /** Filled in for each message as it is done. */
  readonly results: (Uint8Array<ArrayBuffer> | undefined)[];
}

/** The messages of one call. */
interface Batch {
  /** Those from `start` up to `end` that get a lane. */
  readonly members: number[];
  readonly start: number;
  readonly end: number;
  readonly resultBytes: number;
  readonly requestBytes: number;
}

/** Fewer are quicker one at a time than with most lanes idle. */
const FEWEST = 6;

/**
 * Seals those of the messages from `start` up to `end` that are worth a lane, and leaves the rest.
 * `nonces` has one for each, in order.
 */
export function sealInLanes(
  messages: Messages,
  start: number,
  end: number,
  nonces: Uint8Array,
): void {
  for (const batch of batches(messages, start, end, OVERHEAD)) {
    const [from, to] = [batch.start - start, batch.end - start];
    convert(messages, batch, nonces.subarray(from * NONCE_BYTES, to * NONCE_BYTES));
  }
}

/** Opens the messages that are worth a lane. A batch with a forgery in it is left, like all after it. */
export function openInLanes(messages: Messages): void {
  for (const batch of batches(messages, 0, messages.inputs.length, -OVERHEAD)) {
    if (!convert(messages, batch)) return;
  }
}

/** Each is as much as the window holds. A result is `growth` bytes longer than its input. */
function* batches(
  messages: Messages,
  start: number,
  end: number,
  growth: number,
): Generator<Batch> {
  if (backendFor(SEALED_MESSAGES.family).name === 'js') return;
  for (let next = start; next < end; ) {
    const batch = batchFrom(messages, next, end, growth);
    if (batch.members.length >= FEWEST) yield batch;
    next = batch.end;
  }
}

function batchFrom(messages: Messages, start: number, last: number, growth: number): Batch {
  const { lengths, aads, aadLengths } = messages;
  const nonceBytes = growth > 0 ? NONCE_BYTES : 0;
  const members = [];
  let [end, resultBytes, requestBytes] = [start, 0, 0];
  for (let aad: Uint8Array | undefined; end < last; end++) {
    const resultLength = lengths[end] + growth;
    const dataLength = Math.min(lengths[end], resultLength);
    const hasLane = dataLength >= 0 && dataLength <= LANE_BYTES && aadLengths[end] <= LANE_BYTES;
    // Neighbours with the same AAD share one copy. Nonces come in one piece, used or not.
    const aadBytes = aads[end] === aad ? 0 : aadLengths[end];
    const result = hasLane ? resultLength : 0;
    const request = nonceBytes + (hasLane ? ENTRY_BYTES + lengths[end] + aadBytes : 0);
    if (resultBytes + result + requestBytes + request > WINDOW_ROOM) break;
    resultBytes += result;
    requestBytes += request;
    if (hasLane) {
      members.push(end);
      aad = aads[end];
    }
  }
  return { members, start, end, resultBytes, requestBytes };
}

/** Seals under `nonces`, or opens if there are none. Returns whether every tag held. */
function convert(messages: Messages, batch: Batch, nonces?: Uint8Array): boolean {
  const { members, resultBytes, requestBytes } = batch;
  const scratch = borrow(resultBytes + requestBytes);
  try {
    const results = scratch.subarray(0, resultBytes);
    const steps = KEY | START | (nonces ? ENCRYPT : DECRYPT);
    const op = operation(SEALED_MESSAGES, steps, messages.key, EMPTY, results, results);
    op.aad = scratch.subarray(resultBytes);
    op.option = members.length;
    writeRequest(op.aad, messages, batch, nonces);
    if (!call(backendFor(SEALED_MESSAGES.family), op, resultBytes)) return false;
    // Each result gets a buffer of its own: a clone or a transfer takes the whole buffer along.
    let at = 0;
    for (const i of members) {
      const end = at + messages.lengths[i] + (nonces ? OVERHEAD : -OVERHEAD);
      messages.results[i] = results.slice(at, end);
      at = end;
    }
    return true;
  } finally {
    giveBack(scratch.fill(0));
  }
}

function writeRequest(
  request: Uint8Array,
  { inputs, lengths, aads, aadLengths }: Messages,
  { members, start, end }: Batch,
  nonces?: Uint8Array,
): void {
  const table = new DataView(request.buffer, request.byteOffset);
  const noncesAt = members.length * ENTRY_BYTES;
  let at = noncesAt;
  if (nonces) {
    copyInto(request, nonces, noncesAt);
    at += (end - start) * NONCE_BYTES;
  }
  let aad: Uint8Array | undefined;
  let aadAt = 0;
  let aadLength = 0;
  let outputAt = 0;
  for (let member = 0; member < members.length; member++) {
    const i = members[member];
    if (aads[i] !== aad) {
      aad = aads[i];
      aadAt = at;
      aadLength = aadLengths[i];
      copyInto(request, aad, aadAt);
      at += aadLength;
    }
    copyInto(request, inputs[i], at);
    const length = nonces ? lengths[i] : lengths[i] - OVERHEAD;
    const entry = member * ENTRY_BYTES;
    table.setUint32(entry, nonces ? noncesAt + (i - start) * NONCE_BYTES : at, true);
    table.setUint32(entry + 4, nonces ? at : at + NONCE_BYTES, true);
    table.setUint32(entry + 8, length, true);
    table.setUint32(entry + 12, aadAt, true);
    table.setUint32(entry + 16, aadLength, true);
    table.setUint32(entry + 20, outputAt, true);
    at += lengths[i];
    outputAt += nonces ? length + OVERHEAD : length;
  }
}
