import { FRAME_BYTES, WINDOW_ROOM } from '../abi.js';
import { type Backend, CACHED_VIEWS } from './backend.js';
import { readResult, writeHeader } from './header.js';

/** What `crates/wasm` exports. */
export interface Exports {
  memory: WebAssembly.Memory;
  frame(): number;
  run(): void;
}

export function instantiate(module: WebAssembly.Module): Backend {
  const { memory, frame, run } = new WebAssembly.Instance(module).exports as unknown as Exports;
  const view = new DataView(memory.buffer, frame());
  return {
    name: 'wasm',
    isa: 'simd128',
    frame: new Uint8Array(memory.buffer, frame(), FRAME_BYTES),
    views: Array(CACHED_VIEWS),
    copyLimit: WINDOW_ROOM,
    takesAddresses: false,
    inlineBytes: 2048,
    turnBytes: 16384,
    run(header) {
      writeHeader(view, header, 0);
      run();
      return readResult(view);
    },
  };
}

const RADIX = 86;
const HIGH_ZERO = 0x24;
const LOW_ZERO = 0x28;

/**
 * Compiles a module that the build inlined. Each byte is two digits, of which the high one is left
 * out if it is zero, as it mostly is. Base64 is over a third larger once gzipped, and with hex the
 * whole library passes the 500 kB at which Vite warns.
 */
export function compile(text: string): WebAssembly.Module {
  const binary = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code < LOW_ZERO) binary[length] = RADIX * (code - HIGH_ZERO);
    else binary[length++] += code - LOW_ZERO;
  }
  return new WebAssembly.Module(binary.slice(0, length));
}
