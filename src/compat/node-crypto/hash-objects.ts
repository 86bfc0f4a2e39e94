// `Hash` and `Hmac`: the encodings and the order of calls, around a digester.

import { host } from '#node-crypto-host';
import { wipe } from '../../base/bytes.js';
import { type Options, outputLengthOption, withData } from './arguments.js';
import type { Digester } from './digester.js';
import { findEncoding, secretText } from './encodings.js';
import { nodeError } from './errors.js';
import type { StreamCallback } from './hosts/types.js';
import { allocate, copyToResult } from './results.js';
import { report } from './stream.js';

/** Gives bytes unless `encodingName` is one that Node knows. */
function shown(digest: Uint8Array, encodingName: unknown): Uint8Array | string {
  const encoding = encodingName ? findEncoding(encodingName) : undefined;
  return encoding ? secretText(digest, encoding) : copyToResult(digest);
}

/** The same, and wipes `digest`. */
export function presentDigest(digest: Uint8Array, encodingName: unknown): Uint8Array | string {
  const result = shown(digest, encodingName);
  wipe(digest);
  return result;
}

function finalized(): Error {
  return nodeError('ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
}

class HashObject extends host.Stream {
  /** Absent once it has given its digest. */
  protected _digester: Digester | undefined;

  constructor(digester: Digester, options: Options) {
    super(options);
    this._digester = digester;
  }

  update(data: unknown, encoding?: unknown): this {
    const digester = this._digester;
    if (!digester) throw finalized();
    withData(data, encoding, 'secret', (bytes) => digester.update(bytes));
    return this;
  }

  _transform(chunk: unknown, encoding: string, done: StreamCallback): void {
    report(done, () => void this.update(chunk, encoding));
  }

  _destroy(error: unknown, done: StreamCallback): void {
    this._digester?.destroy();
    this._digester = undefined;
    done(error);
  }

  protected _takeDigest(): Uint8Array | undefined {
    const digest = this._digester?.digest();
    this._digester = undefined;
    return digest;
  }
}

export class Hash extends HashObject {
  /** Programs pipe into a hash and then call `digest`, or the reverse. Each gives it once. */
  #digest: Uint8Array | undefined;
  #wasDigestCalled = false;

  constructor(digester: Digester, outputLength: number | undefined, options: Options) {
    if (outputLength !== undefined && outputLength !== digester.hash.outputLen) {
      const message = `not XOF or invalid length: this digest has ${digester.hash.outputLen} bytes`;
      throw nodeError('ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH', message);
    }
    super(digester, options);
  }

  copy(options?: Options): Hash {
    if (!this._digester) throw finalized();
    return new Hash(this._digester.clone(), outputLengthOption(options), options);
  }

  digest(encoding?: unknown): Uint8Array | string {
    if (this.#wasDigestCalled) throw finalized();
    this.#wasDigestCalled = true;
    return shown(this.#keptDigest(), encoding);
  }

  _flush(done: StreamCallback): void {
    report(done, () => copyToResult(this.#keptDigest()));
  }

  #keptDigest(): Uint8Array {
    this.#digest ??= this._takeDigest();
    if (!this.#digest) throw finalized();
    return this.#digest;
  }
}

/** As in Node, every digest after the first is empty. */
export class Hmac extends HashObject {
  digest(encoding?: unknown): Uint8Array | string {
    const digest = this._takeDigest();
    if (digest) return presentDigest(digest, encoding);
    return encoding && encoding !== 'buffer' ? '' : allocate(0);
  }

  _flush(done: StreamCallback): void {
    report(done, () => this.digest() as Uint8Array);
  }
}
