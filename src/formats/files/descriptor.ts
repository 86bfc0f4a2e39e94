// An open file, as a source or a sink.

import { type BigIntStats, closeSync, fsync, read, write } from 'node:fs';
import type { Sink, Source } from '../io.js';

/** An error like Node's own, with its `code`, but about the file as the user named it. */
export function fileError(code: string, action: string, name: string, reason: string): Error {
  return Object.assign(new Error(`cannot ${action} ${name}: ${reason}`), { code });
}

/** Rewords an error from `node:fs`, whose message may name a temporary file or no file at all. */
export function reworded(error: unknown, action: string, name: string): unknown {
  const { code, message, syscall } = error as NodeJS.ErrnoException;
  if (!code || !syscall) return error;
  const reason = /^\w+: ([^,]+)/.exec(message)?.[1] ?? code;
  return Object.assign(fileError(code, action, name, reason), { cause: error });
}

/** A user's text for a message, with the control characters escaped that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => encodeURIComponent(control));
}

export function quoted(path: string): string {
  return `"${printable(path)}"`;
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

/** An empty pipe is read again at once, then each millisecond, and when it is idle more seldom. */
const EAGER_READS = 4;
const PROMPT_READS = 200;
const IDLE_PAUSE_MS = 25;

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

  /** Polls an empty pipe. A `net.Socket` would be told when to read, but on macOS not of the end. */
  readonly read: Source = async (into) => {
    for (let misses = 0; ; misses++) {
      try {
        return await this.#call('read', (done) => read(this.fd, into, 0, into.length, null, done));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      }
      const pauseMs = misses < PROMPT_READS ? 1 : IDLE_PAUSE_MS;
      if (misses >= EAGER_READS) await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  };

  /** Gives how many bytes were taken, which a full disk or pipe makes fewer than all. */
  writeSome(bytes: Uint8Array): Promise<number> {
    return this.#call('write', (done) => write(this.fd, bytes, 0, bytes.length, null, done));
  }

  readonly write: Sink = async (bytes) => {
    for (let at = 0; at < bytes.length; ) at += await this.writeSome(bytes.subarray(at));
  };

  /** Waits for the disk to have the data, where the host and the file system allow that. */
  async sync(): Promise<void> {
    await this.#call('write', (done) => fsync(this.fd, done)).catch((error) => {
      if (!CANNOT_SYNC.includes(error.code)) throw error;
    });
  }

  /** A call in progress closes the file as it ends: until then its number must not be reused. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    if (!this.#isBusy) closeSync(this.fd);
  }

  async #call(action: string, start: (done: Callback) => void): Promise<number> {
    if (this.#isClosed) throw fileError('EBADF', action, this.#name, 'it is closed');
    this.#isBusy = true;
    try {
      return await new Promise((resolve, reject) =>
        start((error, count) => (error ? reject(error) : resolve(count ?? 0))),
      );
    } catch (error) {
      throw reworded(error, action, this.#name);
    } finally {
      this.#isBusy = false;
      if (this.#isClosed) closeSync(this.fd);
    }
  }
}
