import { codedError } from '../../base/errors.js';
import { ISA_NAMES } from '../abi.js';
import { openAddonFile } from './addon-file.js';
import { setting } from './environment.js';

/** What `crates/node` exports. Its `lib.rs` and `jobs.rs` describe each function. */
export interface Addon {
  readonly version: string;
  readonly level: number;
  run(frame: ArrayBuffer, input?: Uint8Array, output?: Uint8Array): void;
  runWithNonce(frame: ArrayBuffer): boolean;
  load(
    slot: number,
    frame: ArrayBuffer,
    input: Uint8Array,
    output: Uint8Array,
    inPlace: number,
    chunkLength: number,
    counterEnd: number,
  ): boolean;
  start(threadLimit: number, ...slots: number[]): Promise<void> | undefined;
  unload(slot: number, frame: ArrayBuffer, output: Uint8Array): number;
  clear(slot: number, keptBytes: number): void;
}

/** The package's version, which the build fills in. */
declare const VERSION: string;

let addon: Addon | undefined;

export function loadAddon(): Addon {
  if (!addon) {
    const exports = openAddonFile() as Addon;
    if (exports.version !== VERSION) {
      throw new Error(`the addon is version ${exports.version}, not ${VERSION}`);
    }
    addon = exports;
  }
  return addon;
}

/** The `Level` that calls may use: the processor's, capped by `FLEETCIPHER_ISA`. */
export function allowedLevel(): number {
  const highest = loadAddon().level;
  const name = setting('FLEETCIPHER_ISA');
  const cap = name ? ISA_NAMES.indexOf(name) : highest;
  if (cap < 0) {
    const message = `FLEETCIPHER_ISA expected one of ${ISA_NAMES.join(', ')}, got ${name}`;
    throw codedError('ERR_ENGINE_UNAVAILABLE', message);
  }
  // NEON is narrower than any x86 level, but an x86 processor does not have it.
  return name === 'neon' && cap !== highest ? 0 : Math.min(cap, highest);
}
