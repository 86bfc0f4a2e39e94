import { FRAME_BYTES, KEY_AT, WINDOW_AT, WINDOW_ROOM } from '../abi.js';
import { type Backend, CACHED_VIEWS } from './backend.js';
import { readResult, writeHeader } from './header.js';
import type { Exports } from './wasm.js';

/**
 * For a module whose calls keep no state and grow its memory. That can never shrink again, so each
 * call gets an instance of its own, and the frame is copied there and back.
 */
export function instantiatePerCall(module: WebAssembly.Module): Backend {
  const frame = new Uint8Array(FRAME_BYTES);
  const view = new DataView(frame.buffer);
  return {
    name: 'wasm',
    isa: 'simd128',
    frame,
    views: Array(CACHED_VIEWS),
    copyLimit: WINDOW_ROOM,
    takesAddresses: false,
    inlineBytes: 2048,
    turnBytes: 16384,
    run(header) {
      const exports = new WebAssembly.Instance(module).exports as unknown as Exports;
      // Growing the memory detaches every view of it.
      const itsFrame = () => new Uint8Array(exports.memory.buffer, exports.frame(), FRAME_BYTES);
      writeHeader(view, header, 0);
      try {
        itsFrame().set(frame);
        exports.run();
        frame.set(itsFrame());
      } finally {
        itsFrame().fill(0);
        frame.fill(0, KEY_AT, WINDOW_AT);
      }
      return readResult(view);
    },
  };
}
