// CCM, whose first block holds the message's length. So all of the data comes in one `update`.

import { ccm } from '../../../aes.js';
import { EMPTY, wipe } from '../../../base/bytes.js';
import { dataRefused, hasCode, invalidTagLength, nodeError, notAuthentic } from '../errors.js';
import { allocate } from '../results.js';
import type { Beginning, Message } from './types.js';

export class CcmMessage implements Message {
  tag: Uint8Array | undefined;
  readonly #beginning: Beginning;
  #aad: Uint8Array | undefined;
  #statedLength: number | undefined;
  #claimedTag: Uint8Array | undefined;
  /** It becomes `tag` if the message is finished. */
  #computedTag: Uint8Array | undefined;
  #outcome: 'done' | 'failed' | undefined;

  constructor(beginning: Beginning) {
    this.#beginning = beginning;
  }

  addAad(aad: Uint8Array, plaintextLength: number | undefined): boolean {
    if (plaintextLength === undefined) {
      const message = 'options.plaintextLength required for CCM mode with AAD';
      throw nodeError('ERR_MISSING_ARGS', message, TypeError);
    }
    this.#checkLength(plaintextLength);
    if (this.#aad?.length || this.#outcome) return false;
    this.#aad = aad;
    this.#statedLength = plaintextLength;
    return true;
  }

  claimTag(tag: Uint8Array): boolean {
    if (this.#claimedTag) return false;
    if (tag.length !== this.#beginning.tagLength) throw invalidTagLength(tag.length);
    this.#claimedTag = tag;
    return true;
  }

  /** A decryption that fails gives no bytes, and leaves the error to `finish`. */
  update(data: Uint8Array): Uint8Array {
    const { length } = data;
    this.#checkLength(length);
    const isExpected = !this.#outcome && length === (this.#statedLength ?? length);
    if (!isExpected && this.#beginning.isEncrypting) throw dataRefused();
    this.#outcome = 'failed';
    const output = allocate(length);
    if (!isExpected || !this.#run(data, output)) return allocate(0);
    this.#outcome = 'done';
    return output;
  }

  finish(): undefined {
    if (!this.#outcome && !this.#statedLength) this.update(EMPTY);
    if (this.#outcome !== 'done') throw notAuthentic();
    this.tag = this.#computedTag?.slice();
  }

  wipe(): void {
    wipe(this.#beginning.key, this.#computedTag ?? EMPTY);
  }

  /** The length must fit in the bytes of the first block that the nonce leaves. */
  #checkLength(length: number): void {
    if (length < 256 ** (15 - this.#beginning.nonce.length)) return;
    throw nodeError('ERR_CRYPTO_INVALID_MESSAGELEN', 'Invalid message length', RangeError);
  }

  /** Returns whether the tag held. */
  #run(data: Uint8Array, output: Uint8Array): boolean {
    const { isEncrypting, key, nonce, tagLength } = this.#beginning;
    const cipher = ccm(key, nonce, this.#aad, { tagLength });
    if (isEncrypting) {
      this.#computedTag = cipher.encryptDetached(data, output).tag;
      return true;
    }
    if (!this.#claimedTag) return false;
    try {
      cipher.decryptDetached(data, this.#claimedTag, output);
      return true;
    } catch (error) {
      if (hasCode(error, 'ERR_AUTHENTICATION')) return false;
      throw error;
    }
  }
}
