import { FRAME_BYTES, WINDOW_ROOM } from '../base/frame.js';
import type { Backend } from './bridge.js';
import { readResult, writeHeader } from './header.js';

/** What `crates/wasm` exports. */
interface Exports {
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
    views: [],
    copyLimit: WINDOW_ROOM,
    direct: false,
    run(op, length) {
      writeHeader(header, op, length, 0);
      run();
      return readResult(header);
    },
  };
}

/** Compiles a module that the build inlined. */
export function compile(base64: string): WebAssembly.Module {
  const text = atob(base64);
  const binary = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) binary[i] = text.charCodeAt(i);
  return new WebAssembly.Module(binary);
}
