// A program over a whole message in memory, without blocking and without web streams.

import type { Bytes } from '../../api/types.js';
import type { Signal } from '../../base/signal.js';
import { CAPTURE_BYTES, isResizable } from '../../engine/async/capture.js';
import { inTurns, type Work } from '../../engine/async/turns.js';
import type { Program } from '../machine.js';
import { Pipeline } from './pipeline.js';

/** It copies the data at the call where the ciphers' asynchronous methods do. */
export async function convertAllAsync(
  program: Program,
  data: Uint8Array,
  signal: Signal,
): Promise<Bytes> {
  const copy = data.length <= CAPTURE_BYTES || isResizable(data) ? new Uint8Array(data) : undefined;
  const parts: Uint8Array[] = [];
  const write = (bytes: Uint8Array): void => void parts.push(bytes);
  const pipeline = new Pipeline(program, { keepsBytes: true, write, fail() {} }, signal);
  try {
    await pipeline.write(copy ?? data, 'data');
    await pipeline.end();
    return await inTurns(joining(parts));
  } catch (error) {
    for (const part of parts) part.fill(0);
    throw error;
  } finally {
    copy?.fill(0);
  }
}

function* joining(parts: Uint8Array[]): Work<Bytes> {
  const result = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    result.set(part, at);
    part.fill(0);
    at += part.length;
    yield;
  }
  return result;
}
