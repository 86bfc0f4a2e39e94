import type { Conversion, Progress, Sink, Source } from '../io.js';
import type { Input } from './input.js';
import type { Output } from './temporary.js';

export interface TransferOptions {
  onProgress?: ((progress: Progress) => void) | null;
  signal?: AbortSignal;
}

/** Converts all of `input` and commits `output`. The caller closes both, which ends all work. */
export async function transfer(
  convert: Conversion,
  input: Input,
  output: Output,
  { onProgress, signal }: TransferOptions,
): Promise<void> {
  const total = input.stats.isFile() ? Number(input.stats.size) : undefined;
  let bytes = 0;

  const source: Source = async (into) => {
    const count = await input.read(into);
    bytes += count;
    return count;
  };
  // Progress is told on writing, so none is told during a prompt or a key derivation.
  const sink: Sink = async (converted) => {
    await output.write(converted);
    if (!signal?.aborted) onProgress?.({ bytes, total });
  };

  await untilAborted(() => convert(source, sink, signal), signal);
  onProgress?.({ bytes, total });
  await output.commit(signal);
}

/** Rejects as soon as `signal` aborts, even while the work waits on a pipe. */
function untilAborted(work: () => Promise<void>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    work()
      .finally(() => signal?.removeEventListener('abort', abort))
      .then(resolve, reject);
  });
}
