// A conversion as a `TransformStream`. The conversion pulls its input, and the stream is pushed.

import { checkBytes } from '../api/check.js';
import type { Bytes } from '../api/types.js';
import { type Conversion, fromPieces } from './io.js';

type Controller = TransformStreamDefaultController<Bytes>;

/**
 * A write settles when its bytes have been copied into the pipeline. The stream starts no write
 * while its output is unread, so the pipeline's depth bounds how far input runs ahead.
 */
export function webStream(convert: Conversion): TransformStream<Uint8Array, Bytes> {
  const cancellation = new AbortController();
  const { signal } = cancellation;
  let finished: Promise<void> | undefined;
  /** The latest write, which ends when the conversion asks for another piece. */
  let write: { resolve(): void; reject(reason: unknown): void } | undefined;
  /** The conversion's latest request for a piece. */
  let request: { resolve(piece?: Uint8Array): void; reject(reason: unknown): void } | undefined;

  const nextPiece = (): Promise<Uint8Array | undefined> =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      request = { resolve, reject };
      write?.resolve();
    });

  /** Starts the conversion on first use, and waits for its first request. */
  function start(controller: Controller): Promise<void> {
    return new Promise((resolve, reject) => {
      write = { resolve, reject };
      const sink = async (bytes: Uint8Array): Promise<void> => controller.enqueue(bytes.slice());
      finished = convert(fromPieces(nextPiece), sink, signal);
      finished.catch((error) => {
        cancel(error);
        controller.error(error);
        write?.reject(error);
      });
    });
  }

  function cancel(reason: unknown): void {
    cancellation.abort(reason);
    request?.reject(signal.reason);
  }

  const transformer = {
    async transform(chunk: unknown, controller: Controller): Promise<void> {
      try {
        const piece = checkBytes(chunk, 'chunk');
        if (!finished) await start(controller);
        await new Promise<void>((resolve, reject) => {
          signal.throwIfAborted();
          write = { resolve, reject };
          request?.resolve(piece);
        });
      } catch (error) {
        cancel(error);
        throw error;
      }
    },
    async flush(controller: Controller): Promise<void> {
      if (!finished) await start(controller);
      request?.resolve();
      await finished;
    },
    // Hosts that do not call this yet leave the conversion to the garbage collector.
    cancel,
  };
  return new TransformStream(transformer);
}
