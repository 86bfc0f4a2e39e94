import { FRAME_BYTES } from '../abi.js';
import { type Backend, CACHED_VIEWS } from '../sync/cross.js';
import { allowedLevel, ISA_NAMES, loadAddon } from './addon.js';
import { readResult, writeHeader } from './header.js';

export { pool } from '../async/executors/pool/job.js';

/** A constant, so that other builds drop the code that only the addon needs. */
export const CAN_LOAD_ADDON: boolean = true;

/** Calls back after the event loop has polled for I/O. */
export function immediate(resume: (value?: unknown) => void): void {
  setImmediate(resume);
}

/** Beyond this, copying data in and out costs more than passing its address. */
const COPY_LIMIT = 2048;

let backend: Backend | undefined;

export function loadNative(): Backend {
  if (backend) return backend;
  const { run } = loadAddon();
  const level = allowedLevel();
  const buffer = new ArrayBuffer(FRAME_BYTES);
  const header = new DataView(buffer);
  backend = {
    name: 'native',
    isa: ISA_NAMES[level],
    frame: new Uint8Array(buffer),
    views: Array(CACHED_VIEWS),
    copyLimit: COPY_LIMIT,
    turnBytes: 16384,
    run(op, length, direct) {
      writeHeader(header, op, length, level);
      if (direct) run(buffer, op.input, op.output);
      else run(buffer);
      return readResult(header);
    },
  };
  return backend;
}
