import { FRAME_BYTES, ISA_NAMES } from '../abi.js';
import { allowedLevel, loadAddon } from './addon.js';
import { type Backend, CACHED_VIEWS } from './backend.js';
import { readResult, writeHeader } from './header.js';

/** A constant, so that other builds drop the code that only the addon needs. */
export const CAN_LOAD_ADDON: boolean = true;

let backend: Backend | undefined;

export function loadNative(): Backend {
  if (backend) return backend;
  const { run, runWithNonce } = loadAddon();
  const level = allowedLevel();
  const buffer = new ArrayBuffer(FRAME_BYTES);
  const frame = new DataView(buffer);
  backend = {
    name: 'native',
    isa: ISA_NAMES[level],
    frame: new Uint8Array(buffer),
    views: Array(CACHED_VIEWS),
    // Beyond this, copying data in and out costs more than passing its address.
    copyLimit: 2048,
    takesAddresses: true,
    // Sending a job to another thread, and its return, take this thread as long.
    inlineBytes: 65536,
    turnBytes: 65536,
    run(header, _portable, input, output) {
      writeHeader(frame, header, level);
      if (input) run(buffer, input, output);
      else run(buffer);
      return readResult(frame);
    },
    runWithNonce(header) {
      writeHeader(frame, header, level);
      return runWithNonce(buffer) && readResult(frame) >= 0;
    },
  };
  return backend;
}
