// Stands in for `select.ts` in the build that has the js engine alone, where size matters most.

import type { Backend } from '../sync/cross.js';
import { JS_BACKEND } from './js.js';

export function backendFor(_family: unknown): Backend {
  return JS_BACKEND;
}

export function skippedFor(_family: unknown): string[] {
  return ['native: not in this build', 'wasm: not in this build'];
}
