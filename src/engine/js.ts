import { WINDOW_ROOM } from '../base/frame.js';
import { runSteps } from '../portable/driver.js';
import { bytes } from '../portable/memory.js';
import type { Backend } from './bridge.js';
import type { Kernel } from './operation.js';

export const JS_BACKEND: Backend = {
  name: 'js',
  isa: 'portable',
  frame: bytes,
  views: [],
  copyLimit: WINDOW_ROOM,
  run(op, length) {
    const { portable, tagFirst } = op.algorithm as Kernel;
    return runSteps(portable, op, length, tagFirst);
  },
};
