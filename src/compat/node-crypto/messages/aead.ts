// GCM and ChaCha20-Poly1305. In both, a short tag is the start of the full one.
//
// Most messages are one short `update`. Such a piece is run as if it were the whole message, in one
// call into the engine in place of three or four. If more data follows, it is run again in pieces.

import { messageOperation } from '../../../api/aead/message.js';
import { beginAead, schemeFor } from '../../../api/incremental/begin.js';
import type { Bytewise } from '../../../api/incremental/bytewise.js';
import type { AeadParts } from '../../../api/incremental/parts.js';
import { copyOf } from '../../../base/block.js';
import { equal, joinBytes, wipe } from '../../../base/bytes.js';
import { ABSORB, DECRYPT, ENCRYPT, FINISH, KEY, START } from '../../../engine/abi.js';
import { FULL_TAG_BYTES } from '../../shared/openssl.js';
import { dataRefused, invalidTagLength, notAuthentic } from '../errors.js';
import { HeldBytes } from '../held.js';
import { allocate } from '../results.js';
import type { Beginning, Message } from './types.js';

function joined(pieces: Uint8Array[]): Uint8Array | undefined {
  return pieces.length > 1 ? joinBytes(pieces) : pieces[0];
}

export class AeadMessage implements Message {
  tag: Uint8Array | undefined;
  readonly #parts: AeadParts;
  readonly #beginning: Beginning;
  readonly #aad: Uint8Array[] = [];
  /** The data so far is in at most one of these. Associated data must come before it. */
  readonly #first = new HeldBytes();
  #pieces: Bytewise | undefined;
  /** Secret unless the message ends here: two tags under one nonce give the MAC's key away. */
  readonly #fullTag = new Uint8Array(FULL_TAG_BYTES);
  #room: number;
  #claimedTag: Uint8Array | undefined;

  constructor(parts: AeadParts, beginning: Beginning) {
    this.#parts = parts;
    this.#beginning = beginning;
    this.#room = parts.scheme.maxLength(beginning.nonce.length);
  }

  addAad(aad: Uint8Array): boolean {
    if (this.#hasData()) return aad.length === 0;
    this.#aad.push(aad);
    return true;
  }

  claimTag(tag: Uint8Array): boolean {
    if (this.#claimedTag) return false;
    if (tag.length !== this.#beginning.tagLength) throw invalidTagLength(tag.length);
    this.#claimedTag = tag;
    return true;
  }

  update(data: Uint8Array): Uint8Array {
    const { length } = data;
    if (length > this.#room) throw dataRefused();
    const output = allocate(length);
    if (length === 0) return output;
    if (!this.#hasData() && this.#first.add(data, length)) this.#runWhole(output);
    else this.#begun().update(data, output);
    this.#room -= length;
    return output;
  }

  finish(): undefined {
    const { isEncrypting, tagLength } = this.#beginning;
    if (this.#first.bytes.length === 0) this.#begun().finish(FINISH, this.#fullTag);
    const tag = copyOf(this.#fullTag, 0, tagLength);
    if (isEncrypting) {
      this.tag = tag;
      return;
    }
    const isAuthentic = this.#claimedTag !== undefined && equal(tag, this.#claimedTag);
    wipe(tag);
    if (!isAuthentic) throw notAuthentic();
  }

  wipe(): void {
    this.#first.wipe();
    this.#pieces?.wipe();
    wipe(this.#beginning.key, this.#fullTag);
  }

  #hasData(): boolean {
    return this.#first.bytes.length > 0 || this.#pieces !== undefined;
  }

  #runWhole(output: Uint8Array): void {
    const { isEncrypting, key, nonce } = this.#beginning;
    const steps = KEY | START | ABSORB | (isEncrypting ? ENCRYPT : DECRYPT) | FINISH;
    const scheme = schemeFor(this.#parts, nonce.length);
    const op = messageOperation(scheme, steps, key, nonce, joined(this.#aad), FULL_TAG_BYTES);
    op.input = this.#first.bytes;
    op.output = output;
    op.tag = this.#fullTag;
    this.#parts.perform(op);
  }

  #begun(): Bytewise {
    if (!this.#pieces) {
      this.#pieces = beginAead(this.#parts, this.#beginning, joined(this.#aad), FULL_TAG_BYTES);
      this.#pieces.update(this.#first.bytes, this.#first.bytes);
      this.#first.wipe();
    }
    return this.#pieces;
  }
}
