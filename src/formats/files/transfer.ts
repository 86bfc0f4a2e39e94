import { convertSource } from '../drivers/conversion.js';
import type { Progress, Sink, Source } from '../io.js';
import type { Program } from '../machine.js';
import { hasChanged, type Input } from './input.js';
import type { Output } from './temporary.js';

export interface TransferOptions {
  onProgress?: ((progress: Progress) => void) | null;
  /** Told if the input changed underfoot. Decryption has no need: it would fail. */
  onChange?: (warning: string) => void;
  signal?: AbortSignal;
}

/** Converts all of `input` and commits `output`. The caller closes both, which ends all work. */
export async function transfer(
  program: Program,
  input: Input,
  output: Output,
  { onProgress, onChange, signal }: TransferOptions,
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

  await convertSource(program, source, sink, signal);
  onProgress?.({ bytes, total });
  if (onChange && hasChanged(input, bytes)) {
    onChange(
      `${input.name} shrank or changed while it was read: the output may not hold all of it`,
    );
  }
  await output.commit(signal);
}
