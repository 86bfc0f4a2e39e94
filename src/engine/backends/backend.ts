import type { Header } from '../../base/header.js';
import type { PortableCipher } from '../../portable/driver.js';

export type EngineName = 'native' | 'wasm' | 'js';

/** How data is cut into chunks, each with its own nonce and a tag behind it. */
export interface ChunkLayout {
  /** The bytes of plaintext in each chunk but the last. */
  readonly chunkLength: number;
  /** A chunk's number is big-endian, and ends just before this index of the nonce, 8 or more. */
  readonly counterEnd: number;
}

/** An engine, loaded for one family or for all. */
export interface Backend {
  readonly name: EngineName;
  readonly isa: string;
  readonly frame: Uint8Array;
  /** Views of short results in the frame, by length. Making one costs more than filling it. */
  readonly views: [start: number, view: Uint8Array][];
  /** The most data and associated data that is worth copying into the frame. */
  readonly copyLimit: number;
  /** Whether `run` can take data where it lies, and many chunks of it at once. */
  readonly takesAddresses: boolean;
  /** True during a call. If it is still true at the next, that call was cut short by an exception. */
  isInUse: boolean;
  /**
   * Runs the call in the frame, on the window or else from `input` to `output`. Wipes the key, the
   * nonce and, unless it is kept, the state. Returns the state's length, or -1 for a bad tag.
   */
  run(
    header: Header,
    portable: PortableCipher,
    input?: Uint8Array,
    output?: Uint8Array,
    chunks?: ChunkLayout,
  ): number;
  /** Wipes and repairs whatever a call that was cut short may have left outside the frame. */
  recover?(): void;
  /** Fills `bytes` from the operating system, and tells whether it could. */
  random?(bytes: Uint8Array): boolean;
}

/** The length of `views`. It is made whole at once, since V8 makes an array with gaps a slow one. */
export const CACHED_VIEWS = 2080;

/** Algorithms that share a WebAssembly module, and so an engine. */
export interface Family {
  /** Instantiates the module. Builds without WebAssembly have none. */
  readonly wasm: (() => Backend) | undefined;
  /** Set on first use, with why each faster engine was passed over. */
  backend?: Backend;
  skipped?: string[];
}
