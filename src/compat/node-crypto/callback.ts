import { inLaterPass } from '../../engine/async/event-loop.js';
import { invalidType } from './errors.js';
import type { Callback } from './types.js';

export function checkCallback<T>(callback: unknown): Callback<T> {
  if (typeof callback !== 'function') throw invalidType('callback', 'function', callback);
  return callback as Callback<T>;
}

/**
 * Calls back outside the promise, so that what the callback throws is an uncaught exception, and in
 * a later pass of the event loop, so that a chain of short calls does not starve it.
 */
export function callBack<T>(callback: Callback<T>, outcome: Promise<T>): void {
  outcome.then(
    (result) => inLaterPass(() => callback(null, result)),
    (error) => inLaterPass(() => callback(error, undefined as T)),
  );
}
