// CCM, SIV and GCM-SIV, which need the whole message before their first byte of output. So all of
// the data comes in one `update`, and a decipher's tag before that.

import { aessiv, ccm, gcmsiv } from '../../../aes.js';
import type { Aead } from '../../../api/types.js';
import { EMPTY, joinBytes, wipe } from '../../../base/bytes.js';
import { dataRefused, hasCode, invalidTagLength, nodeError, notAuthentic } from '../errors.js';
import { allocate } from '../results.js';
import type { Beginning, Message } from './types.js';

abstract class WholeMessage implements Message {
  tag: Uint8Array | undefined;
  protected readonly beginning: Beginning;
  protected readonly aad: Uint8Array[] = [];
  /** Absent until the data has come. */
  protected outcome: 'done' | 'failed' | undefined;
  #claimedTag: Uint8Array | undefined;
  /** It becomes `tag` if the message is finished. */
  #computedTag: Uint8Array | undefined;

  constructor(beginning: Beginning) {
    this.beginning = beginning;
  }

  protected abstract cipher(): Aead;

  addAad(aad: Uint8Array, _plaintextLength?: number): boolean {
    if (this.outcome) return false;
    this.aad.push(aad);
    return true;
  }

  claimTag(tag: Uint8Array): boolean {
    if (this.#claimedTag || this.outcome) return false;
    if (tag.length !== this.beginning.tagLength) throw invalidTagLength(tag.length);
    this.#claimedTag = tag;
    return true;
  }

  /** A decryption that fails gives no bytes, and leaves the error to `finish`. */
  update(data: Uint8Array): Uint8Array {
    if (this.outcome) throw dataRefused();
    this.outcome = 'failed';
    const output = allocate(data.length);
    if (!this.#run(data, output)) return allocate(0);
    this.outcome = 'done';
    return output;
  }

  finish(): undefined {
    if (this.outcome !== 'done') throw notAuthentic();
    this.tag = this.#computedTag?.slice();
  }

  wipe(): void {
    wipe(this.beginning.key, this.#computedTag ?? EMPTY);
  }

  /** Returns whether the tag held. */
  #run(data: Uint8Array, output: Uint8Array): boolean {
    if (this.beginning.isEncrypting) {
      this.#computedTag = this.cipher().encryptDetached(data, output).tag;
      return true;
    }
    if (!this.#claimedTag) return false;
    try {
      this.cipher().decryptDetached(data, this.#claimedTag, output);
      return true;
    } catch (error) {
      if (hasCode(error, 'ERR_AUTHENTICATION')) return false;
      throw error;
    }
  }
}

export class GcmSivMessage extends WholeMessage {
  protected cipher(): Aead {
    return gcmsiv(this.beginning.key, this.beginning.nonce, joinBytes(this.aad));
  }
}

/** RFC 5297, section 7. */
const MOST_SIV_STRINGS = 126;

/** Each `setAAD` adds one string of associated data, even an empty one. */
export class SivMessage extends WholeMessage {
  protected cipher(): Aead {
    return aessiv(this.beginning.key, ...this.aad);
  }

  override addAad(aad: Uint8Array): boolean {
    return this.aad.length < MOST_SIV_STRINGS && super.addAad(aad);
  }
}

export class CcmMessage extends WholeMessage {
  #statedLength: number | undefined;

  protected cipher(): Aead {
    const { key, nonce, tagLength } = this.beginning;
    return ccm(key, nonce, joinBytes(this.aad), { tagLength });
  }

  override addAad(aad: Uint8Array, plaintextLength?: number): boolean {
    if (plaintextLength === undefined) {
      const message = 'options.plaintextLength required for CCM mode with AAD';
      throw nodeError('ERR_MISSING_ARGS', message, TypeError);
    }
    this.#checkLength(plaintextLength);
    // For a second piece, Node makes a tag that no other CCM accepts.
    if (this.aad.at(-1)?.length || !super.addAad(aad)) return false;
    this.#statedLength = plaintextLength;
    return true;
  }

  override update(data: Uint8Array): Uint8Array {
    const { length } = data;
    this.#checkLength(length);
    if (!this.outcome && length === (this.#statedLength ?? length)) return super.update(data);
    const isFirst = !this.outcome;
    this.outcome = 'failed';
    if (isFirst && !this.beginning.isEncrypting) return allocate(0);
    throw dataRefused();
  }

  override finish(): undefined {
    if (!this.outcome && !this.#statedLength) this.update(EMPTY);
    super.finish();
  }

  /** The length must fit in the bytes of the first block that the nonce leaves. */
  #checkLength(length: number): void {
    if (length < 256 ** (15 - this.beginning.nonce.length)) return;
    throw nodeError('ERR_CRYPTO_INVALID_MESSAGELEN', 'Invalid message length', RangeError);
  }
}
