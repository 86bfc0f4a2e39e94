// GCM and ChaCha20-Poly1305. In both, a short tag is the start of the full one.

import { beginAead } from '../../../api/incremental/begin.js';
import type { Bytewise } from '../../../api/incremental/bytewise.js';
import type { AeadParts } from '../../../api/incremental/parts.js';
import { copyOf } from '../../../base/block.js';
import { equal, joinBytes, wipe } from '../../../base/bytes.js';
import { FINISH } from '../../../engine/abi.js';
import { dataRefused, invalidTagLength, notAuthentic } from '../errors.js';
import { allocate } from '../results.js';
import { FIRST_PIECE_BYTES, FirstPiece, FULL_TAG_BYTES } from './first-piece.js';
import type { Beginning, Message } from './types.js';

function joined(pieces: Uint8Array[]): Uint8Array | undefined {
  return pieces.length > 1 ? joinBytes(pieces) : pieces[0];
}

export class AeadMessage implements Message {
  tag: Uint8Array | undefined;
  readonly #parts: AeadParts;
  readonly #inferredLengths: readonly number[];
  readonly #beginning: Beginning;
  readonly #aad: Uint8Array[] = [];
  /** The data so far is in at most one of these. Associated data must come before it. */
  #first: FirstPiece | undefined;
  #pieces: Bytewise | undefined;
  #room: number;
  #claimedTag: Uint8Array | undefined;

  /** Without `authTagLength`, a claimed tag may have any of `inferredLengths`. */
  constructor(parts: AeadParts, inferredLengths: readonly number[], beginning: Beginning) {
    this.#parts = parts;
    this.#inferredLengths = inferredLengths;
    this.#beginning = beginning;
    this.#room = parts.scheme.maxLength(beginning.nonce.length);
  }

  addAad(aad: Uint8Array): boolean {
    if (this.#first || this.#pieces) return aad.length === 0;
    this.#aad.push(aad);
    return true;
  }

  claimTag(tag: Uint8Array): boolean {
    if (this.#claimedTag) return false;
    const { tagLength } = this.#beginning;
    const lengths = tagLength ? [tagLength] : this.#inferredLengths;
    if (!lengths.includes(tag.length)) throw invalidTagLength(tag.length);
    this.#claimedTag = tag;
    return true;
  }

  update(data: Uint8Array): Uint8Array {
    const { length } = data;
    if (length > this.#room) throw dataRefused();
    const output = allocate(length);
    if (length === 0) return output;
    if (length > FIRST_PIECE_BYTES || this.#first || this.#pieces) {
      this.#begun().update(data, output);
    } else {
      this.#first = new FirstPiece(this.#parts, this.#beginning, joined(this.#aad), data, output);
    }
    this.#room -= length;
    return output;
  }

  finish(): undefined {
    const { isEncrypting, tagLength = FULL_TAG_BYTES } = this.#beginning;
    const full = this.#first?.tag ?? new Uint8Array(FULL_TAG_BYTES);
    if (!this.#first) this.#begun().finish(FINISH, full);
    const tag = copyOf(full, 0, this.#claimedTag?.length ?? tagLength);
    wipe(full);
    if (isEncrypting) {
      this.tag = tag;
      return;
    }
    const isAuthentic = this.#claimedTag !== undefined && equal(tag, this.#claimedTag);
    wipe(tag);
    if (!isAuthentic) throw notAuthentic();
  }

  wipe(): void {
    this.#dropFirst();
    this.#pieces?.wipe();
    wipe(this.#beginning.key);
  }

  #begun(): Bytewise {
    if (!this.#pieces) {
      this.#pieces = beginAead(this.#parts, this.#beginning, joined(this.#aad), FULL_TAG_BYTES);
      if (this.#first) this.#pieces.update(this.#first.copy, this.#first.copy);
      this.#dropFirst();
    }
    return this.#pieces;
  }

  #dropFirst(): void {
    this.#first?.wipe();
    this.#first = undefined;
  }
}
