// A program as a `TransformStream`.

import { checkBytes } from '../../api/check.js';
import type { Bytes } from '../../api/types.js';
import { isBytes } from '../../base/bytes.js';
import { type CodedError, codedError } from '../../base/errors.js';
import { isResizable } from '../../engine/async/capture.js';
import type { Program } from '../machine.js';
import { Pipeline } from './pipeline.js';

type Stream = TransformStream<Uint8Array, Bytes>;

/**
 * The stream starts no write while its output is unread, so the pipeline's depth bounds how far
 * input runs ahead. `alternatives` names the functions that a host without such streams can use.
 */
export function webStream(program: Program, alternatives: string): Stream {
  function unavailable(cause: string): CodedError {
    program.wipe();
    return codedError('ERR_ENGINE_UNAVAILABLE', `${cause}, or use ${alternatives}`);
  }
  for (const name of ['TransformStream', 'AbortController'] as const) {
    if (!globalThis[name]) throw unavailable(`this host has no ${name}: add a polyfill for it`);
  }

  let controller: TransformStreamDefaultController<Bytes> | undefined;
  const parcels = new Parcels();
  const outlet = {
    keepsBytes: true,
    write(bytes: Uint8Array): void {
      const item = parcels.pack(bytes as Bytes);
      if (item) controller?.enqueue(item as Bytes);
    },
    fail: (error: unknown) => controller?.error(error),
  };
  const cancellation = new AbortController();
  const pipeline = new Pipeline(program, outlet, cancellation.signal);
  function cancel(reason: unknown): void {
    pipeline.stop(reason);
    cancellation.abort();
  }

  // `size` is the only code of ours that runs within the call to `write`, so copies are made there.
  const copies = new WeakMap<object, Uint8Array>();
  function size(chunk: Uint8Array): number {
    const isReadable = isBytes(chunk) && chunk[0] !== undefined;
    if (isReadable && isResizable(chunk)) copies.set(chunk, new Uint8Array(chunk));
    return 1;
  }

  function write(chunk: Uint8Array): Promise<void> {
    const copy = copies.get(chunk);
    if (!copy) return pipeline.write(checkBytes(chunk, 'chunk'), 'chunk');
    copies.delete(chunk);
    return pipeline.write(copy, 'chunk').finally(() => copy.fill(0));
  }

  let isCancelKnown = false;
  const transformer = {
    start(given: TransformStreamDefaultController<Bytes>): void {
      controller = given;
    },
    transform(chunk: Uint8Array): Promise<void> {
      try {
        return write(chunk);
      } catch (error) {
        return pipeline.fail(error);
      }
    },
    flush: () => pipeline.end(),
    get cancel() {
      isCancelKnown = true;
      return cancel;
    },
  };
  const stream = new TransformStream(transformer, { highWaterMark: 1, size });

  // The standard calls `start` at once. A host that did not would pass the input through as it is.
  if (!controller) {
    throw unavailable(
      "this host's TransformStream ignores its transformer: on Cloudflare Workers, set a " +
        'compatibility date of 2022-11-30 or later',
    );
  }
  return isCancelKnown ? stream : watched(stream, cancel, parcels);
}

/**
 * For hosts that never call a transformer's `cancel`. The readable side is replaced by one that
 * reports its end, but only on first use: until then the stream can be transferred to a worker.
 */
function watched(stream: Stream, cancel: (reason: unknown) => void, parcels: Parcels): Stream {
  const inner = stream.readable;
  let outer: ReadableStream<Bytes> | undefined;
  return Object.defineProperty(stream, 'readable', {
    configurable: true,
    get: () => (outer ??= relay(inner.getReader(), cancel, parcels)),
  });
}

/** Each read of the inner stream has its cost, so a relay gets all that is waiting as one item. */
class Parcels {
  isRelayed = false;
  #open: Bytes[] | undefined;

  /** Gives what to enqueue, unless `bytes` could join a parcel that is waiting. */
  pack(bytes: Bytes): Bytes | Bytes[] | undefined {
    if (!this.isRelayed) return bytes;
    this.#open ??= [];
    return this.#open.push(bytes) === 1 ? this.#open : undefined;
  }

  unpack(item: Bytes | Bytes[]): Bytes[] {
    if (item === this.#open) this.#open = undefined;
    return Array.isArray(item) ? item : [item];
  }
}

function relay(
  reader: ReadableStreamDefaultReader<Bytes>,
  cancel: (reason: unknown) => void,
  parcels: Parcels,
): ReadableStream<Bytes> {
  parcels.isRelayed = true;
  const source: UnderlyingDefaultSource<Bytes> = {
    start(controller) {
      // This is how an abort of the writable side arrives.
      reader.closed.catch((reason) => {
        cancel(reason);
        controller.error(reason);
      });
    },
    async pull(controller) {
      const { done, value } = await reader.read();
      if (done) controller.close();
      else for (const bytes of parcels.unpack(value)) controller.enqueue(bytes);
    },
    cancel(reason) {
      cancel(reason);
      return reader.cancel(reason);
    },
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}
