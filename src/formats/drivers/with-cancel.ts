// For hosts that never call a transformer's `cancel`, as browsers do not. A stream there would keep
// its key, and go on with its scrypt, after its reader or writer has given up.

import type { Bytes } from '../../api/types.js';

export type Stream = TransformStream<Uint8Array, Bytes>;
export type Controller = Pick<TransformStreamDefaultController<Bytes>, 'enqueue' | 'error'>;

interface Transformer {
  start(controller: Controller): void;
  transform(chunk: Uint8Array): Promise<void>;
  flush(): Promise<void>;
  cancel(reason: unknown): void;
}

/**
 * Replaces both sides of `stream`, which was made from `transformer`, but only on first use: until
 * then it can be transferred to a worker.
 */
export function withCancel(stream: Stream, transformer: Transformer): Stream {
  const unused = stream.writable;
  let sides: Stream | undefined;
  function side(name: keyof Stream): Stream[keyof Stream] {
    // The lock keeps a later transfer from giving the transformer a second input.
    if (!sides) unused.getWriter();
    sides ??= sidesFor(transformer);
    return sides[name];
  }
  return Object.defineProperties(stream, {
    readable: { configurable: true, get: () => side('readable') },
    writable: { configurable: true, get: () => side('writable') },
  });
}

/** As the Streams Standard's `TransformStream`: a write starts only when a read is waiting. */
function sidesFor(transformer: Transformer): Stream {
  let output: ReadableStreamDefaultController<Bytes>;
  let input: WritableStreamDefaultController;
  let hasBackpressure = true;
  let resumeWrite: (() => void) | undefined;

  function pull(): void {
    hasBackpressure = false;
    resumeWrite?.();
  }
  function enqueue(bytes: Bytes): void {
    hasBackpressure = true;
    output.enqueue(bytes);
  }
  function error(reason: unknown): void {
    output.error(reason);
    input.error(reason);
    pull();
  }
  function cancel(reason: unknown): void {
    transformer.cancel(reason);
    error(reason);
  }
  function fail(reason: unknown): never {
    error(reason);
    throw reason;
  }

  const source: UnderlyingDefaultSource<Bytes> = {
    start(controller) {
      output = controller;
    },
    pull,
    cancel,
  };
  const sink: UnderlyingSink<Uint8Array> = {
    start(controller) {
      input = controller;
    },
    async write(chunk) {
      if (hasBackpressure) {
        await new Promise<void>((resolve) => {
          resumeWrite = resolve;
        });
      }
      await transformer.transform(chunk).catch(fail);
    },
    close: () => transformer.flush().then(() => output.close(), fail),
    abort: cancel,
  };
  transformer.start({ enqueue, error });
  return {
    readable: new ReadableStream(source, { highWaterMark: 0 }),
    writable: new WritableStream(sink),
  };
}
