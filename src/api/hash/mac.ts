// The one-shot and incremental shapes of a MAC.

import { BLOCK_BYTES } from '../../base/block.js';
import { EMPTY } from '../../base/bytes.js';
import { alreadyDigested, destroyed } from '../../base/errors.js';
import { AUTHENTICATE, FINISH, KEEP, KEY, START } from '../../engine/abi.js';
import type { Kernel } from '../../engine/operation.js';
import { type Algorithm, type Operation, operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import {
  checkBytes,
  checkNoSurplus,
  checkNoSurplusButIndex,
  checkSized,
  outputFor,
} from '../check.js';
import type { Bytes, CMac, IHash2 } from '../types.js';

/** The 16-byte tag of a whole message. */
function authenticate(algorithm: Algorithm, key: Uint8Array, message: unknown): Bytes {
  const input = checkBytes(message, 'message');
  const op = operation(algorithm, KEY | START | AUTHENTICATE | FINISH, key, EMPTY, input);
  const tag = new Uint8Array(BLOCK_BYTES);
  op.tag = tag;
  op.tagLength = BLOCK_BYTES;
  perform(op);
  return tag;
}

/**
 * A MAC with 16-byte blocks and tags, over a message that comes in pieces. The kernel gets whole
 * blocks, and the last block, whole or not, together with `FINISH`.
 */
export class Mac implements IHash2 {
  readonly blockLen: number = BLOCK_BYTES;
  readonly outputLen: number = BLOCK_BYTES;
  protected finished = false;
  protected destroyed = false;
  private readonly op: Operation;
  private readonly pending = new Uint8Array(BLOCK_BYTES);
  private pendingLength = 0;

  constructor(kernel: Kernel, key: Uint8Array, ...surplus: []) {
    checkNoSurplus(surplus, 'create(key), and then update(data)');
    this.op = operation(kernel, KEY | START | KEEP, key);
    perform(this.op);
  }

  update(data: Uint8Array, ...surplus: []): this {
    checkNoSurplusButIndex(surplus, 'update(data), once for each piece');
    this.checkOpen();
    const { length } = checkBytes(data, 'data');
    let at = 0;
    if (this.pendingLength > 0) {
      at = Math.min(length, BLOCK_BYTES - this.pendingLength);
      this.hold(data, 0, at);
      if (at === length) return this;
      this.run(AUTHENTICATE | KEEP, this.pending);
      this.pendingLength = 0;
    }
    const end = length - 1 - ((length - 1 - at) % BLOCK_BYTES);
    if (at < end) this.run(AUTHENTICATE | KEEP, data.subarray(at, end));
    this.hold(data, Math.max(at, end), length);
    return this;
  }

  /** Writes the tag to the start of `output`, and wipes the state. */
  digestInto(output: Uint8Array, ...surplus: []): void {
    checkNoSurplus(surplus, 'digestInto(output)');
    this.checkOpen();
    const place = outputFor(BLOCK_BYTES, checkBytes(output, 'output'));
    // A getter of `output` may have ended this MAC.
    this.checkOpen();
    this.op.tag = place;
    this.op.tagLength = BLOCK_BYTES;
    this.run(AUTHENTICATE | FINISH, this.pending.slice(0, this.pendingLength));
    this.finished = true;
    this.wipe();
  }

  digest(...surplus: []): Bytes {
    checkNoSurplus(surplus, 'digest(). Give data to update(), and make text with bytesToHex');
    const tag = new Uint8Array(BLOCK_BYTES);
    this.digestInto(tag);
    this.destroyed = true;
    return tag;
  }

  destroy(): void {
    this.destroyed = true;
    this.wipe();
  }

  private hold(data: Uint8Array, start: number, end: number): void {
    for (let i = start; i < end; i++) this.pending[this.pendingLength++] = data[i];
  }

  protected run(steps: number, input: Uint8Array): void {
    this.op.steps = steps;
    this.op.input = input;
    perform(this.op);
    if (steps & FINISH) input.fill(0);
    this.op.input = EMPTY;
  }

  private wipe(): void {
    this.op.key.fill(0);
    this.pending.fill(0);
  }

  protected checkOpen(): void {
    if (this.destroyed) throw destroyed('hash');
    if (this.finished) throw alreadyDigested();
  }
}

/** `create` checks its key and makes the incremental form. */
export function defineMac<Instance extends IHash2, Rest extends unknown[]>(
  algorithm: Algorithm,
  keyLengths: readonly number[],
  create: (key: Uint8Array, ...rest: Rest) => Instance,
): CMac<Instance, Rest> {
  const mac = (message: Uint8Array, key: Uint8Array, ...surplus: []): Bytes => {
    checkNoSurplus(surplus, '(message, key)');
    return authenticate(algorithm, checkSized(key, 'key', keyLengths), message);
  };
  return Object.assign(mac, { outputLen: BLOCK_BYTES, blockLen: BLOCK_BYTES, create });
}
