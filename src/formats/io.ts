// How files and pipes give their bytes to a format, and take its result.

/** Fills the start of `into`, which is not empty, and gives the count. Only the end gives 0. */
export type Source = (into: Uint8Array) => Promise<number>;

/** Takes all of `bytes`, which the caller reuses once the promise settles. */
export type Sink = (bytes: Uint8Array) => Promise<void>;

/** How far through its input an operation is. */
export interface Progress {
  /** The bytes read so far. */
  bytes: number;
  /** The size of the input, unless it is a pipe or a device. */
  total: number | undefined;
}

/** Reads until `into` is full or the source ends, and gives the count. */
export async function fill(source: Source, into: Uint8Array): Promise<number> {
  let filled = 0;
  while (filled < into.length) {
    const count = await source(into.subarray(filled));
    if (count === 0) break;
    filled += count;
  }
  return filled;
}
