import type { Header } from '../../base/header.js';
import type { PortableCipher } from '../../portable/driver.js';

export type EngineName = 'native' | 'wasm' | 'js';

/** An engine, loaded for one family or for all. */
export interface Backend {
  readonly name: EngineName;
  readonly isa: string;
  readonly frame: Uint8Array;
  /** Views of short results in the frame, by length. Making one costs more than filling it. */
  readonly views: [start: number, view: Uint8Array][];
  /** The most data and associated data that is worth copying into the frame. */
  readonly copyLimit: number;
  /** Whether `run` can take data where it lies. */
  readonly takesAddresses: boolean;
  /** The most that an asynchronous call does at once, since putting it off would cost as much. */
  readonly inlineBytes: number;
  /** How much of a long message an asynchronous call does between looks at the clock. */
  readonly turnBytes: number;
  /**
   * Runs the call in the frame, on the window or else from `input` to `output`. Wipes the key, the
   * nonce and, unless it is kept, the state. Returns the state's length, or -1 for a bad tag.
   */
  run(header: Header, portable: PortableCipher, input?: Uint8Array, output?: Uint8Array): number;
  /**
   * As `run` on the window, under a nonce from the operating system, which it leaves in the frame.
   * Returns false, having done and wiped nothing, if the system gives none.
   */
  readonly runWithNonce?: (header: Header) => boolean;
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
