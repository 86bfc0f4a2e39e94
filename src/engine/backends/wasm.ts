import { FRAME_BYTES, WINDOW_ROOM } from '../abi.js';
import { type Backend, CACHED_VIEWS } from '../sync/cross.js';
import { readResult, writeHeader } from './header.js';

/** What `crates/wasm` exports. */
export interface Exports {
  memory: WebAssembly.Memory;
  frame(): number;
  run(): void;
}

export function instantiate(module: WebAssembly.Module): Backend {
  const { memory, frame, run } = new WebAssembly.Instance(module).exports as unknown as Exports;
  const header = new DataView(memory.buffer, frame());
  return {
    name: 'wasm',
    isa: 'simd128',
    frame: new Uint8Array(memory.buffer, frame(), FRAME_BYTES),
    views: Array(CACHED_VIEWS),
    copyLimit: WINDOW_ROOM,
    turnBytes: 16384,
    run(op, length) {
      writeHeader(header, op, length, 0);
      run();
      return readResult(header);
    },
  };
}

/** Compiles a module that the build inlined. Once gzipped, hex is a fifth smaller than base64. */
export function compile(hex: string): WebAssembly.Module {
  const binary = new Uint8Array(hex.length / 2);
  // '0' to '9' are 48 to 57, and 'a' to 'f' are 39 further on than they would follow.
  const digit = (at: number): number => (hex.charCodeAt(at) % 39) - 9;
  for (let i = 0; i < binary.length; i++) binary[i] = 16 * digit(2 * i) + digit(2 * i + 1);
  return new WebAssembly.Module(binary);
}
