import { runSteps } from '../../portable/driver.js';
import { bytes } from '../../portable/memory.js';
import { WINDOW_ROOM } from '../abi.js';
import { type Backend, CACHED_VIEWS } from './backend.js';

export const JS_BACKEND: Backend = {
  name: 'js',
  isa: 'portable',
  frame: bytes,
  views: /* @__PURE__ */ Array(CACHED_VIEWS),
  copyLimit: WINDOW_ROOM,
  takesAddresses: false,
  inlineBytes: 2048,
  // This engine is many times slower at some modes, and at all of them until it is compiled.
  turnBytes: 4096,
  run: runSteps,
};
