import { outOfMemory } from '../../base/errors.js';
import { FRAME_BYTES, WINDOW_ROOM } from '../abi.js';
import { type Backend, CACHED_VIEWS } from './backend.js';
import {
  allocating,
  type Derivation,
  encodeRequest,
  type KdfRun,
  PIECE_MICROSECONDS,
} from './derivation.js';
import { errorFor, readResult, writeHeader } from './header.js';

/** What every module of `crates/wasm` exports. Its stack lies at the start of its memory. */
interface Exports {
  readonly memory: WebAssembly.Memory;
  readonly __stack_pointer: WebAssembly.Global;
}

/** An exception, such as a stack overflow, leaves a module's own stack as it was at that moment. */
function stackRestorer({ memory, __stack_pointer: pointer }: Exports): () => void {
  const top: number = pointer.value;
  return () => {
    pointer.value = top;
    new Uint8Array(memory.buffer, 0, top).fill(0);
  };
}

/** What `crates/wasm/src/frame.rs` exports. */
interface FrameExports extends Exports {
  frame(): number;
  run(): void;
}

export function instantiate(module: WebAssembly.Module): Backend {
  const exports = new WebAssembly.Instance(module).exports as unknown as FrameExports;
  const { memory, frame, run } = exports;
  const view = new DataView(memory.buffer, frame());
  return {
    name: 'wasm',
    isa: 'simd128',
    frame: new Uint8Array(memory.buffer, frame(), FRAME_BYTES),
    views: Array(CACHED_VIEWS),
    copyLimit: WINDOW_ROOM,
    takesAddresses: false,
    isInUse: false,
    run(header) {
      writeHeader(view, header, 0);
      run();
      return readResult(view);
    },
    recover: stackRestorer(exports),
  };
}

/** What `crates/wasm/src/kdf.rs` exports and describes. Addresses come as signed numbers. */
interface KdfExports extends Exports {
  reserve(length: number): number;
  begin(): number;
  advance(microseconds: number): number;
  abandon(): void;
  key(): number;
  end(): void;
}

/**
 * The instance of each module that the last derivation used and wiped. The garbage collector may
 * leave instances for long, as it does not count the memory that they grow, so the next derivation
 * takes this one. It is held weakly because that memory cannot shrink.
 */
const idleInstances = /* @__PURE__ */ new WeakMap<WebAssembly.Module, WeakRef<object>>();

/** Gives nothing if the host refuses an instance: V8 reserves gigabytes of addresses for each. */
export function beginInWasm(
  module: WebAssembly.Module,
  derivation: Derivation,
): KdfRun | undefined {
  let exports = idleInstances.get(module)?.deref() as KdfExports;
  idleInstances.delete(module);
  try {
    exports ??= new WebAssembly.Instance(module).exports as unknown as KdfExports;
  } catch {
    return undefined;
  }
  const restoreStack = stackRestorer(exports);
  const bytesAt = (address: number, length: number): Uint8Array =>
    new Uint8Array(exports.memory.buffer, address >>> 0, length);

  const key = allocating(() => new Uint8Array(derivation.keyLength));
  const request = encodeRequest(derivation);
  const address = exports.reserve(request.length);
  if (address !== 0) bytesAt(address, request.length).set(request);
  request.fill(0);
  if (address === 0) throw outOfMemory();
  const failure = exports.begin();
  if (failure !== 0) {
    exports.end();
    throw errorFor(failure);
  }

  return {
    advance: () => exports.advance(PIECE_MICROSECONDS),
    abandon() {
      restoreStack();
      exports.abandon();
    },
    end() {
      if (exports.key() !== 0) key.set(bytesAt(exports.key(), key.length));
      exports.end();
      if (globalThis.WeakRef) idleInstances.set(module, new WeakRef(exports));
      return key;
    },
  };
}

const RADIX = 86;
const HIGH_ZERO = 0x24;
const LOW_ZERO = 0x28;
const TABLE_BYTES = 256;

/**
 * Compiles a module that the build inlined: the 256 bytes from the commonest down, and then each
 * byte's place in that table. A number is two digits, of which the high one is left out if it is
 * zero, as it mostly is. Base64 is over a fifth larger, and a third once gzipped.
 */
export function compile(text: string): WebAssembly.Module {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const high = text.charCodeAt(i) < LOW_ZERO ? text.charCodeAt(i++) - HIGH_ZERO : 0;
    const number = RADIX * high + text.charCodeAt(i) - LOW_ZERO;
    bytes[length] = length < TABLE_BYTES ? number : bytes[number];
    length++;
  }
  const binary = bytes.slice(TABLE_BYTES, length);
  // WebKit applies a page's policy only to instances. A module's first 8 bytes are an empty one.
  if (BUILD === 'web') new WebAssembly.Instance(new WebAssembly.Module(binary.slice(0, 8)));
  return new WebAssembly.Module(binary);
}
