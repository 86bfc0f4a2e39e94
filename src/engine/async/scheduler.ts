// Where an asynchronous call runs. Each kind of request has a list of executors, best first, that
// ends in one for this thread. `#executors` has those that the host adds.

import { type Signal, throwIfAborted } from '../../base/signal.js';

export interface Executor<Request, Result> {
  /** Whether it can take `request` at this moment, and would be a good place for it. */
  accepts(request: Request): boolean;
  /** Takes from `request` all that the caller may change, before it returns. */
  run(request: Request, signal: Signal): Result | Promise<Result>;
}

export type Executors<Request, Result> = readonly Executor<Request, Result>[];

/** The first that accepts `request`. The last is not asked. */
export function place<Request, Result>(
  executors: Executors<Request, Result>,
  request: Request,
): Executor<Request, Result> {
  let index = 0;
  while (index < executors.length - 1 && !executors[index].accepts(request)) index++;
  return executors[index];
}

export type Scheduler<Request, Result> = (request: Request, signal?: Signal) => Promise<Result>;

export function scheduler<Request, Result>(
  ...choices: (Executor<Request, Result> | Executors<Request, Result>)[]
): Scheduler<Request, Result> {
  const executors = choices.flat();
  return async (request, signal) => {
    throwIfAborted(signal);
    return place(executors, request).run(request, signal);
  };
}
