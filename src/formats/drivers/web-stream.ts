// A program as a `TransformStream`.

import { checkBytes } from '../../api/check.js';
import type { Bytes } from '../../api/types.js';
import { type CodedError, codedError } from '../../base/errors.js';
import type { Program } from '../machine.js';
import { Pipeline } from './pipeline.js';
import { type Controller, type Stream, withCancel } from './with-cancel.js';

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

  let controller: Controller | undefined;
  const outlet = {
    keepsBytes: true,
    write: (bytes: Uint8Array) => controller?.enqueue(bytes as Bytes),
    fail: (error: unknown) => controller?.error(error),
  };
  const cancellation = new AbortController();
  const pipeline = new Pipeline(program, outlet, cancellation.signal);

  let isCancelKnown = false;
  const transformer = {
    start(given: Controller): void {
      controller = given;
    },
    transform(chunk: Uint8Array): Promise<void> {
      try {
        return pipeline.write(checkBytes(chunk, 'chunk'), 'chunk');
      } catch (error) {
        return pipeline.fail(error);
      }
    },
    flush: () => pipeline.end(),
    get cancel() {
      isCancelKnown = true;
      return (reason: unknown): void => {
        pipeline.stop(reason);
        cancellation.abort();
      };
    },
  };
  const stream = new TransformStream(transformer);

  // The standard calls `start` at once. A host that did not would pass the input through as it is.
  if (!controller) {
    throw unavailable(
      "this host's TransformStream ignores its transformer: on Cloudflare Workers, set a " +
        'compatibility date of 2022-11-30 or later',
    );
  }
  return isCancelKnown ? stream : withCancel(stream, transformer);
}
