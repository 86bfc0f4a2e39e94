// `Cipheriv` and `Decipheriv`: the encodings and the order of calls, around a message.

import { host } from '#node-crypto-host';
import { copyBinary, encodingOption, lengthOption, type Options, withData } from './arguments.js';
import { checkEncoding, type Secrecy, textWriter } from './encodings.js';
import { dataRefused, invalidState, invalidValue } from './errors.js';
import type { EncodingName, StreamCallback, TextWriter } from './hosts/types.js';
import type { Message } from './messages/types.js';
import { allocate, copyToResult, moveToResult } from './results.js';
import { report } from './stream.js';

class CipherObject extends host.Stream {
  /** Absent once the message has ended, and while a call is using it. */
  protected _message: Message | undefined;
  readonly #input: Secrecy;
  readonly #output: Secrecy;
  #encoding: EncodingName | undefined;
  #writer: TextWriter | undefined;

  constructor(message: Message, options: Options, input: Secrecy, output: Secrecy) {
    super(options);
    this._message = message;
    this.#input = input;
    this.#output = output;
  }

  update(data: unknown, inputEncoding?: unknown, outputEncoding?: unknown): Uint8Array | string {
    const bytes = withData(data, inputEncoding, this.#input, (input) => this.#take(input));
    return this.#present(bytes, outputEncoding, 'write');
  }

  final(outputEncoding?: unknown): Uint8Array | string {
    return this.#present(this.#finish(), outputEncoding, 'end');
  }

  setAAD(aad: unknown, options?: Options): this {
    const encoding = encodingOption(options);
    const plaintextLength = lengthOption(options, 'plaintextLength');
    const bytes = copyBinary(aad, 'aad', encoding);
    if (!this._message?.addAad?.(bytes, plaintextLength)) throw invalidState('setAAD');
    return this;
  }

  setAutoPadding(autoPadding?: unknown): this {
    if (!this._message) throw invalidState('setAutoPadding');
    this._message.setPadding?.(Boolean(autoPadding));
    return this;
  }

  _transform(chunk: unknown, encoding: string, done: StreamCallback): void {
    report(done, () => withData(chunk, encoding, this.#input, (input) => this.#take(input)));
  }

  _flush(done: StreamCallback): void {
    report(done, () => this.#finish());
  }

  _destroy(error: unknown, done: StreamCallback): void {
    this._message?.wipe();
    this._message = undefined;
    done(error);
  }

  #take(input: Uint8Array): Uint8Array {
    const message = this._message;
    if (!message) throw dataRefused();
    // A getter of `input` must neither wipe the key nor take the same keystream.
    this._message = undefined;
    try {
      return message.update(input);
    } finally {
      this._message = message;
    }
  }

  #finish(): Uint8Array {
    const message = this._message;
    if (!message) throw invalidState();
    this._message = undefined;
    try {
      const last = message.finish();
      return last ? moveToResult(last) : allocate(0);
    } finally {
      message.wipe();
    }
  }

  #present(bytes: Uint8Array, name: unknown, step: keyof TextWriter): Uint8Array | string {
    if (!name || name === 'buffer') return bytes;
    try {
      const encoding = checkEncoding(name);
      this.#encoding ??= encoding;
      if (encoding !== this.#encoding) {
        throw invalidValue('outputEncoding', `${this.#encoding}, as in the earlier calls`);
      }
      this.#writer ??= textWriter(encoding, this.#output);
      return this.#writer[step](bytes);
    } finally {
      if (this.#output === 'secret') bytes.fill(0);
    }
  }
}

export class Cipheriv extends CipherObject {
  readonly #message: Message;

  constructor(message: Message, options: Options) {
    super(message, options, 'secret', 'public');
    this.#message = message;
  }

  getAuthTag(): Uint8Array {
    const { tag } = this.#message;
    if (this._message || !tag) throw invalidState('getAuthTag');
    return copyToResult(tag);
  }
}

export class Decipheriv extends CipherObject {
  constructor(message: Message, options: Options) {
    super(message, options, 'public', 'secret');
  }

  setAuthTag(tag: unknown, encoding?: unknown): this {
    const bytes = copyBinary(tag, 'tag', encoding);
    if (!this._message?.claimTag?.(bytes)) throw invalidState('setAuthTag');
    return this;
  }
}
