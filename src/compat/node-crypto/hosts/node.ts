// Node, Bun and Deno.

import { Buffer } from 'node:buffer';
import { Transform, type TransformOptions } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import type { EncodingName, Host, StreamClass } from './types.js';

const OPTIONS = Symbol('options');

interface Dormant extends Transform {
  [OPTIONS]: TransformOptions | undefined;
}

/**
 * A `Transform` whose constructor runs when its state is first read. That constructor takes longer
 * than a short message does, and most ciphers and hashes are never used as streams.
 */
function defineStream(): StreamClass {
  function Stream(this: Dormant, options?: TransformOptions): void {
    this[OPTIONS] = options;
  }
  Object.setPrototypeOf(Stream, Transform);
  Object.setPrototypeOf(Stream.prototype, Transform.prototype);

  for (const state of ['_readableState', '_writableState']) {
    Object.defineProperty(Stream.prototype, state, {
      get(this: Dormant) {
        // Decoded by the stream, a string would go into `Buffer`'s shared pool.
        Transform.call(this, { ...this[OPTIONS], decodeStrings: false });
        return Reflect.get(this, state);
      },
      set(value) {
        Object.defineProperty(this, state, { value, writable: true, configurable: true });
      },
    });
  }
  return Stream as unknown as StreamClass;
}

/** Text of up to a third as many characters fits, in any encoding. */
const SCRATCH_BYTES = 65536;

/** Spares short text an allocation, as `Buffer`'s pool does, but is shared with no other code. */
let scratch: { writer: Buffer; memory: ArrayBuffer } | undefined;

function toBytes(text: string, encoding: EncodingName): Uint8Array {
  if (3 * text.length > SCRATCH_BYTES) {
    const bytes = Buffer.allocUnsafeSlow(Buffer.byteLength(text, encoding));
    // For hex and base64, `byteLength` also counts characters that turn out not to be digits.
    return bytes.subarray(0, bytes.write(text, encoding));
  }
  if (!scratch) {
    const memory = new ArrayBuffer(SCRATCH_BYTES);
    scratch = { writer: Buffer.from(memory), memory };
  }
  return new Uint8Array(scratch.memory, 0, scratch.writer.write(text, encoding));
}

export const host: Host = {
  Stream: /* @__PURE__ */ defineStream(),
  toBytes,
  textWriter: (encoding) => new StringDecoder(encoding),
};
