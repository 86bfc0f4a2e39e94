import { codedError } from '../../base/errors.js';
import { FRAME_BYTES, ISA_NAMES } from '../abi.js';
import { openAddon, setting } from '../host.js';
import { type Backend, CACHED_VIEWS } from './backend.js';
import {
  allocating,
  type Derivation,
  encodeRequest,
  type KdfRun,
  PIECE_MICROSECONDS,
} from './derivation.js';
import { errorFor, readResult, writeHeader } from './header.js';

/** What `crates/node` exports. Its `lib.rs` says where each function is described. */
export interface Addon {
  readonly version: string;
  readonly level: number;
  run(frame: ArrayBuffer, input?: Uint8Array, output?: Uint8Array): void;
  runChunks(
    frame: ArrayBuffer,
    input: Uint8Array,
    output: Uint8Array | undefined,
    chunkLength: number,
    counterEnd: number,
  ): void;
  random(bytes: Uint8Array): boolean;
  submit(
    job: Uint8Array,
    input: Uint8Array,
    output: Uint8Array,
    ...source: Uint8Array[]
  ): Promise<void> | undefined;
  beginDerivation(request: Uint8Array): number;
  advanceDerivation(number: number, microseconds: number): number;
  queueDerivation(number: number, microseconds: number): Promise<void>;
  abandonDerivation(number: number): void;
  endDerivation(number: number, key: Uint8Array): void;
}

export interface NativeBackend extends Backend {
  readonly addon: Addon;
  /** The `Level` that calls may use. */
  readonly level: number;
  /** How many of the host's threads may work at once. */
  threads(): number;
}

let backend: NativeBackend | undefined;

/** Throws if this host has no addon that it can load. */
export function loadNative(): NativeBackend {
  if (backend) return backend;
  const { exports, countThreads } = openAddon();
  const addon = exports as Addon;
  if (addon.version !== VERSION) {
    throw new Error(`the addon is version ${addon.version}, not ${VERSION}`);
  }
  const { run, random } = addon;
  const level = allowedLevel(addon.level);
  const buffer = new ArrayBuffer(FRAME_BYTES);
  const frame = new DataView(buffer);
  let threads: number | undefined;
  backend = {
    name: 'native',
    isa: ISA_NAMES[level],
    frame: new Uint8Array(buffer),
    views: Array(CACHED_VIEWS),
    // Beyond this, copying data in and out costs more than passing its address.
    copyLimit: 2048,
    takesAddresses: true,
    isInUse: false,
    run(header, _portable, input, output, chunks) {
      writeHeader(frame, header, level);
      if (!input) run(buffer);
      else if (!chunks) run(buffer, input, output);
      else addon.runChunks(buffer, input, output, chunks.chunkLength, chunks.counterEnd);
      return readResult(frame);
    },
    random,
    addon,
    level,
    threads: () => (threads ??= countThreads()),
  };
  return backend;
}

/** The processor's level, capped by `FLEETCIPHER_ISA`. */
function allowedLevel(highest: number): number {
  const name = setting('FLEETCIPHER_ISA');
  const cap = name ? ISA_NAMES.indexOf(name) : highest;
  if (cap < 0) {
    const message = `FLEETCIPHER_ISA expected one of ${ISA_NAMES.join(', ')}, got ${name}`;
    throw codedError('ERR_ENGINE_UNAVAILABLE', message);
  }
  // NEON is narrower than any x86 level, but an x86 processor does not have it.
  return name === 'neon' && cap !== highest ? 0 : Math.min(cap, highest);
}

export interface NativeRun extends KdfRun {
  /** Has `threads` of the host's pool work for about so long each, and then is as `advance`. */
  advanceOnPool(threads: number, microseconds: number): Promise<number>;
}

/** `threads` is the most that will work on it at once. */
export function beginInAddon(derivation: Derivation, threads = 1): NativeRun {
  const { addon, level } = loadNative();
  const key = allocating(() => new Uint8Array(derivation.keyLength));
  const request = encodeRequest(derivation, level, threads);
  const number = addon.beginDerivation(request);
  request.fill(0);
  // scrypt takes its memory once for each thread, and there may be enough for one.
  if (number < 0 && threads > 1) return beginInAddon(derivation);
  if (number < 0) throw errorFor(-number);

  return {
    advance: () => addon.advanceDerivation(number, PIECE_MICROSECONDS),
    async advanceOnPool(count, microseconds) {
      const length = Math.min(count, threads);
      await Promise.all(Array.from({ length }, () => addon.queueDerivation(number, microseconds)));
      return addon.advanceDerivation(number, 0);
    },
    abandon: () => addon.abandonDerivation(number),
    end() {
      addon.endDerivation(number, key);
      return key;
    },
  };
}
