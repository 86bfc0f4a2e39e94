import { codedError } from '../base/errors.js';
import { FRAME_BYTES } from '../base/frame.js';
import { loadAddon } from './addon.js';
import type { Backend } from './bridge.js';
import { setting } from './environment.js';
import { readResult, writeHeader } from './header.js';

/** By their numbers in `Level`, in `crates/core/src/cpu.rs`. */
const ISA_NAMES = ['portable', 'neon', 'sse', 'avx2', 'avx512'];
const NEON = 1;

/** Beyond this, copying data in and out costs more than passing its address. */
const COPY_LIMIT = 2048;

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
  return cap === NEON && highest !== NEON ? 0 : Math.min(cap, highest);
}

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
    views: [],
    copyLimit: COPY_LIMIT,
    direct: true,
    run(op, length, direct) {
      writeHeader(header, op, length, level);
      if (direct) run(buffer, op.input, op.output);
      else run(buffer);
      return readResult(header);
    },
  };
  return backend;
}
