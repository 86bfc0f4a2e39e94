import { convertSource } from '../drivers/conversion.js';
import type { Progress, Sink, Source } from '../io.js';
import type { Program } from '../machine.js';
import { checkUnchanged, type Input } from './input.js';
import type { Output } from './temporary.js';

export interface TransferOptions {
  onProgress?: ((progress: Progress) => void) | null;
  /** Only then is the input watched for changes. Decryption finds them by itself. */
  isEncrypting: boolean;
  signal?: AbortSignal;
}

/** Converts all of `input` and commits `output`. The caller closes both, which ends all work. */
export async function transfer(
  program: Program,
  input: Input,
  output: Output,
  { onProgress, isEncrypting, signal }: TransferOptions,
): Promise<void> {
  const total = input.stats.isFile() ? Number(input.stats.size) : undefined;
  let bytes = 0;

  const source: Source = async (into) => {
    const count = await input.read(into);
    bytes += count;
    // Before the final chunk is made, so that what has gone to a pipe will not open as whole.
    if (count === 0 && isEncrypting) checkUnchanged(input);
    return count;
  };
  // Progress is told on writing, so none is told during a prompt or a key derivation.
  const sink: Sink = async (converted) => {
    await output.write(converted);
    if (!signal?.aborted) onProgress?.({ bytes, total });
  };

  await convertSource(program, source, sink, signal);
  onProgress?.({ bytes, total });
  await output.commit(signal);
}
