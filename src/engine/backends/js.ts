import { runSteps } from '../../portable/driver.js';
import { bytes } from '../../portable/memory.js';
import { WINDOW_ROOM } from '../abi.js';
import { type Backend, CACHED_VIEWS } from './backend.js';
import { allocating, type Derivation, type KdfRun } from './derivation.js';

export const JS_BACKEND: Backend = {
  name: 'js',
  isa: 'portable',
  frame: bytes,
  views: /* @__PURE__ */ Array(CACHED_VIEWS),
  copyLimit: WINDOW_ROOM,
  takesAddresses: false,
  isInUse: false,
  run: runSteps,
};

/** The generators report 1 while they still have work. */
const NEARLY_DONE = 0.999;

export function beginInJs({ kdf, inputs, keyLength }: Derivation): KdfRun {
  const key = allocating(() => new Uint8Array(keyLength));
  const steps = kdf.portable(inputs, key);
  let isDone = false;
  let isAbandoned = false;

  function advance(): number {
    const step = allocating(() => steps.next());
    isDone = step.done === true;
    return step.done ? 1 : Math.min(step.value, NEARLY_DONE);
  }
  function abandon(): void {
    steps.return();
    isAbandoned = true;
  }
  function end(): Uint8Array {
    if (!isDone) abandon();
    while (!isDone) advance();
    return isAbandoned ? key.fill(0) : key;
  }
  return { advance, abandon, end };
}
