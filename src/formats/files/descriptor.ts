// An open file, as a source or a sink.

import { type BigIntStats, closeSync, fstatSync, fsync, read, write } from 'node:fs';
import type { Sink } from '../io.js';

/** An error like Node's own, with its `code`, but about the file as the user named it. */
export function fileError(code: string, action: string, name: string, reason: string): Error {
  return Object.assign(new Error(`cannot ${action} ${name}: ${reason}`), { code });
}

export function closedError(action: string, name: string): Error {
  return fileError('EBADF', action, name, 'it is closed');
}

/** Rewords an error from `node:fs`, whose message may name a temporary file or no file at all. */
export function reworded(error: unknown, action: string, name: string): unknown {
  const { code, message, syscall } = error as NodeJS.ErrnoException;
  if (!code || !syscall) return error;
  // A stream's message has no reason in words.
  const reason = code === 'EPIPE' ? 'broken pipe' : (/^\w+: ([^,]+)/.exec(message)?.[1] ?? code);
  return Object.assign(fileError(code, action, name, reason), { cause: error });
}

/** A user's text for a message, with the control characters escaped that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => encodeURIComponent(control));
}

export function quoted(path: string): string {
  return `"${printable(path)}"`;
}

export function statsOf(fd: number): BigIntStats {
  return fstatSync(fd, { bigint: true });
}

/** Whether two names lead to one file. Some file systems give every file the number 0. */
export function isSameFile(a: BigIntStats, b: BigIntStats): boolean {
  return a.ino !== 0n && a.ino === b.ino && a.dev === b.dev;
}

/**
 * What `fsync` gives where there is no syncing, as opposed to a sync that lost data. `EISDIR` is
 * Node's name for the "incorrect function" of Windows, and the last is its permission model's.
 */
const CANNOT_SYNC = ['EINVAL', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EISDIR', 'ERR_ACCESS_DENIED'];

/** A pipe is tried again at once, then each millisecond, and when it is idle more seldom. */
const EAGER_TRIES = 4;
const PROMPT_TRIES = 200;
const IDLE_PAUSE_MS = 25;

/** Repeats `attempt` until it gives a number. */
export async function polling(
  attempt: () => Promise<number | undefined> | number | undefined,
): Promise<number> {
  for (let misses = 0; ; misses++) {
    const result = await attempt();
    if (result !== undefined) return result;
    const pauseMs = misses < PROMPT_TRIES ? 1 : IDLE_PAUSE_MS;
    if (misses >= EAGER_TRIES) await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
}

type Callback = (error: Error | null, count?: number) => void;

/** Does one thing at a time, on the thread pool. */
export class Descriptor {
  readonly fd: number;
  readonly #name: string;
  #isBusy = false;
  #isClosed = false;

  constructor(fd: number, name: string) {
    this.fd = fd;
    this.#name = name;
  }

  /** Gives no count if a pipe is empty. */
  tryRead(into: Uint8Array, position: number | null = null): Promise<number | undefined> {
    return this.#call('read', (done) => read(this.fd, into, 0, into.length, position, done));
  }

  readonly read = (into: Uint8Array, position?: number): Promise<number> =>
    polling(() => this.tryRead(into, position));

  /** A full disk or pipe takes fewer bytes than it is given. */
  readonly write: Sink = async (bytes) => {
    for (let at = 0; at < bytes.length; ) {
      const start = (done: Callback) => write(this.fd, bytes, at, bytes.length - at, null, done);
      at += await polling(() => this.#call('write', start));
    }
  };

  /** Waits for the disk to have the data, where the host and the file system allow that. */
  async sync(): Promise<void> {
    await this.#call('write', (done) => fsync(this.fd, done)).catch((error) => {
      if (!CANNOT_SYNC.includes(error.code)) throw error;
    });
  }

  /** A call in progress closes the file as it ends: until then its number must not be reused. */
  readonly close = (): void => {
    if (this.#isClosed) return;
    this.#isClosed = true;
    if (!this.#isBusy) closeSync(this.fd);
  };

  /** Gives no count if the call would have had to wait. */
  async #call(action: string, start: (done: Callback) => void): Promise<number | undefined> {
    if (this.#isClosed) throw closedError(action, this.#name);
    this.#isBusy = true;
    try {
      return await new Promise((resolve, reject) =>
        start((error, count) => (error ? reject(error) : resolve(count ?? 0))),
      );
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return undefined;
      throw reworded(error, action, this.#name);
    } finally {
      this.#isBusy = false;
      if (this.#isClosed) closeSync(this.fd);
    }
  }
}
