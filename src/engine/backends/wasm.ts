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

const DIGIT_ZERO = 0x30;
const LETTER_A = 0x61;

/** Compiles a module that the build inlined. Once gzipped, hex is a fifth smaller than base64. */
export function compile(hex: string): WebAssembly.Module {
  const binary = new Uint8Array(hex.length / 2);
  function digit(at: number): number {
    const code = hex.charCodeAt(at);
    return code < LETTER_A ? code - DIGIT_ZERO : code - LETTER_A + 10;
  }
  for (let i = 0; i < binary.length; i++) binary[i] = 16 * digit(2 * i) + digit(2 * i + 1);
  return new WebAssembly.Module(binary);
}
