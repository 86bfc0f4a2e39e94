// Jobs on the host's thread pool. The other side is `crates/node/src/jobs.rs`.
//
// JavaScript can detach or shrink a buffer at any moment, so a job works on copies in a slot of the
// addon's. Only the bytes of `allocShared`, which cannot go away, are used where they lie.

import { copyInto, EMPTY, isIntact, isShifted } from '../../../../base/bytes.js';
import { bufferDetached, outOfMemory } from '../../../../base/errors.js';
import { type Signal, throwIfAborted, unlessAborted } from '../../../../base/signal.js';
import {
  DECRYPT,
  FINISH,
  FRAME_BYTES,
  KEEP,
  KEY,
  KEY_AT,
  NONCE_AT,
  STATE_AT,
  WINDOW_AT,
  WINDOW_ROOM,
} from '../../../abi.js';
import { allowedLevel, loadAddon } from '../../../backends/addon.js';
import { readResult, writeHeader } from '../../../backends/header.js';
import {
  dataLength,
  detached,
  inOnePass,
  type Operation,
  withCounter,
} from '../../../operation.js';
import { headerFor, keep } from '../../../sync/cross.js';
import { touching } from '../../copy.js';
import { isShared } from '../../shared.js';
import { inTurns } from '../../turns.js';
import { dispatch, withdraw } from './dispatch.js';

/** The most data in a job that copies it, and in one that does not. */
const COPIED_BYTES = 2 ** 20;
const IN_PLACE_BYTES = 2 ** 22;

/** How many idle slots keep their memory, and the most that each keeps. */
const WARM_SLOTS = 32;
const WARM_BYTES = 2 ** 21 + 2 ** 17;

/** `GROWTH` in `crates/node/src/job.rs`. */
const SLOT_STEP = 2 ** 16;

// The bits of `load`'s argument `inPlace`.
const INPUT_IN_PLACE = 1;
const OUTPUT_IN_PLACE = 2;

interface ChunkLayout {
  readonly chunkLength: number;
  readonly counterEnd: number;
}

const NO_CHUNKS: ChunkLayout = { chunkLength: 0, counterEnd: 0 };

const warmSlots: number[] = [];
const coldSlots: number[] = [];
let slotCount = 0;

/** The frame through which jobs are loaded and unloaded. It is zero between those moments. */
let port: { buffer: ArrayBuffer; bytes: Uint8Array; view: DataView; level: number } | undefined;

function openPort(): NonNullable<typeof port> {
  if (!port) {
    const buffer = new ArrayBuffer(FRAME_BYTES);
    const level = allowedLevel();
    port = { buffer, bytes: new Uint8Array(buffer), view: new DataView(buffer), level };
  }
  return port;
}

type Sides = Pick<Operation, 'input' | 'output'>;

function inPlace({ input, output }: Sides): number {
  // When a Worker is terminated, Deno frees even shared memory from under its jobs.
  if (process.versions.deno) return 0;
  const isOutputInPlace = isShared(output) && !isShifted(input, output);
  return (isShared(input) ? INPUT_IN_PLACE : 0) | (isOutputInPlace ? OUTPUT_IN_PLACE : 0);
}

/** The most of such data that one job takes. */
export function sliceBytes(op: Sides): number {
  const sides = INPUT_IN_PLACE | (op.output.length > 0 ? OUTPUT_IN_PLACE : 0);
  return inPlace(op) === sides ? IN_PLACE_BYTES : COPIED_BYTES;
}

export function isOneJob(op: Operation): boolean {
  return !op.algorithm.plan && dataLength(op) <= sliceBytes(op) && op.aad.length <= WINDOW_ROOM;
}

/** The memory of a slot with a copy of the data, which for short data is three times as much. */
export function slotBytes(op: Operation): number {
  return SLOT_STEP * Math.ceil((FRAME_BYTES + op.input.length) / SLOT_STEP);
}

/** Copies `op` into a slot. Its tag, unless it is one of many chunks, must be detached. */
function load(slot: number, op: Operation, { chunkLength, counterEnd }: ChunkLayout): void {
  const { buffer, bytes, view, level } = openPort();
  // As in `cross`, the caller's arrays are asked nothing once the frame is in use.
  const [header, sides] = [headerFor(op, 0), inPlace(op)];
  try {
    writeHeader(view, header, level);
    bytes.set(op.key, op.steps & KEY ? KEY_AT : STATE_AT);
    bytes.set(op.nonce, NONCE_AT);
    if (op.tag && !(op.steps & FINISH)) bytes.set(op.tag, WINDOW_AT);
    bytes.set(op.aad, WINDOW_AT + op.tagLength);
    const { input, output } = op;
    if (!loadAddon().load(slot, buffer, input, output, sides, chunkLength, counterEnd)) {
      throw outOfMemory();
    }
  } finally {
    bytes.fill(0, 0, WINDOW_AT + op.tagLength + header.aadLength);
  }
}

/** Hands out what the job in `slot` made. Returns how many of its messages were authentic. */
function unload(slot: number, op: Operation): number {
  const { buffer, bytes, view } = openPort();
  try {
    const authentic = loadAddon().unload(slot, buffer, op.output);
    const stateLength = readResult(view);
    if (stateLength < 0) return authentic;
    if (op.tag && op.steps & FINISH)
      copyInto(op.tag, bytes.subarray(WINDOW_AT, WINDOW_AT + op.tagLength));
    if (op.steps & KEEP) keep(op, bytes.subarray(STATE_AT, STATE_AT + stateLength));
    return authentic;
  } finally {
    bytes.fill(0, 0, WINDOW_AT + op.tagLength);
  }
}

/** Wipes a slot and makes it free. */
function vacate(slot: number): void {
  const staysWarm = warmSlots.length < WARM_SLOTS;
  loadAddon().clear(slot, staysWarm ? WARM_BYTES : 0);
  (staysWarm ? warmSlots : coldSlots).push(slot);
}

async function runJob(
  op: Operation,
  layout: ChunkLayout,
  signal: Signal,
  // Copies count twice, since a batch's are all made in one pass of the event loop.
  bytes = op.input.length * (inPlace(op) ? 1 : 2),
): Promise<number> {
  throwIfAborted(signal);
  const slot = warmSlots.pop() ?? coldSlots.pop() ?? slotCount++;
  const outputLength = op.output.length;
  const tagLength = op.tag?.length ?? 0;
  const isCopied = inPlace(op) === 0;
  let leftRunning: Promise<void> | undefined;
  try {
    load(slot, op, layout);
    const ended = dispatch(slot, bytes, !(inPlace(op) & INPUT_IN_PLACE));
    // Memory that is new, as a long call's is likely to be, is met while the thread works.
    const mayBeNew = op.isOutputNew || (op.steps & KEEP && !(inPlace(op) & OUTPUT_IN_PLACE));
    if (mayBeNew) await inTurns(touching(op.output));
    try {
      await unlessAborted(ended, signal);
    } catch (reason) {
      if (withdraw(slot)) throw reason;
      // A running job cannot be stopped. One that has only copies can be left to itself.
      if (isCopied) {
        leftRunning = ended;
        throw reason;
      }
      await ended;
    }
    if (!isIntact(op.output, outputLength) || !isIntact(op.tag ?? EMPTY, tagLength)) {
      throw bufferDetached('output');
    }
    return unload(slot, op);
  } finally {
    if (leftRunning) leftRunning.then(() => vacate(slot));
    else vacate(slot);
  }
}

/**
 * As `perform`, in one job, for which `op` must fit. It captures all that it does not share.
 * `bytes` is for work that takes much longer than its data suggests.
 */
export async function performJob(op: Operation, signal: Signal, bytes?: number): Promise<boolean> {
  const job = detached(op);
  if (!(inPlace(job) & OUTPUT_IN_PLACE)) job.steps = inOnePass(job.steps);
  const isAuthentic = (await runJob(job, NO_CHUNKS, signal, bytes)) > 0;
  op.key = job.key;
  if (!isAuthentic && op.steps & DECRYPT) op.output.fill(0);
  return isAuthentic;
}

/** Takes `op` through chunks numbered from `first`, and returns how many were authentic. */
export function performChunksJob(
  op: Operation,
  layout: ChunkLayout,
  first: number,
  signal: Signal,
): Promise<number> {
  return runJob(withCounter(op, first), layout, signal);
}
