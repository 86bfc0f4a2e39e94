// Named pipes. A thread that waits to open, read or write one cannot be called back. It would be
// lost to the pool, and keep the process from exiting. So pipes are opened not to block.

import { closeSync, constants, open, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { promisify } from 'node:util';
import { EMPTY } from '../../base/bytes.js';
import { type Signal, throwIfAborted } from '../../base/signal.js';
import type { Sink, Source } from '../io.js';
import { closedError, Descriptor, isSameFile, polling, reworded, statsOf } from './descriptor.js';

const BUFFER_BYTES = 2 ** 18;

export interface Reader {
  readonly read: Source;
  close(): void;
}

export interface Writer {
  readonly write: Sink;
  close(): void;
}

/** Whether a `Socket` can take over the descriptor of a pipe. */
export function hasSockets(): boolean {
  return !process.versions.bun && !process.versions.deno;
}

/** On macOS a `Socket` is never told of the end of a named pipe. */
function hasEvents(): boolean {
  return hasSockets() && process.platform === 'linux';
}

export async function readNamedPipe(
  path: string,
  name: string,
  signal: Signal,
): Promise<Reader & { fd: number }> {
  const flags = constants.O_RDONLY | constants.O_NONBLOCK;
  if (hasEvents()) {
    const fd = openSync(path, flags);
    return { fd, ...socketReader(fd, name) };
  }
  // Polling misses a writer that opens the pipe and closes it at once. A blocking `open` sees that
  // one, and so does the waiting if no signal could end the wait.
  const met = signal ? undefined : await promisify(open)(path, 'r');
  const file = new Descriptor(met === undefined ? openSync(path, flags) : unblock(met, path), name);
  // A read gives 0 after the last writer, and also before the first.
  let hadWriter = met !== undefined;
  const read: Source = (into) =>
    polling(async () => {
      const count = await file.tryRead(into);
      hadWriter ||= count !== 0;
      return hadWriter ? count : undefined;
    });
  return { fd: file.fd, read, close: file.close };
}

/** Node has no `fcntl`, so the pipe is opened again, unless its writer has removed the name. */
function unblock(fd: number, path: string): number {
  let second: number;
  try {
    second = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch {
    return fd;
  }
  const [kept, spare] = isSameFile(statsOf(fd), statsOf(second)) ? [second, fd] : [fd, second];
  closeSync(spare);
  return kept;
}

/** Waits for the pipe to have a reader. */
export async function writeNamedPipe(
  path: string,
  name: string,
  signal: Signal,
): Promise<Writer & { fd: number }> {
  const fd = await polling(() => {
    throwIfAborted(signal);
    try {
      return openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENXIO') return undefined;
      throw error;
    }
  });
  if (!hasSockets()) return { fd, ...pollingWriter(new Descriptor(fd, name)) };
  const socket = new Socket({ fd, readable: false });
  return { fd, write: streamSink(socket, name), close: () => void socket.destroy() };
}

/** Deno reports a write that fills the pipe as one that took nothing. Short ones are atomic. */
function pollingWriter(file: Descriptor): Writer {
  if (!process.versions.deno) return { write: file.write, close: file.close };
  const pipeBuf = process.platform === 'linux' ? 4096 : 512;
  const write: Sink = async (bytes) => {
    for (let at = 0; at < bytes.length; at += pipeBuf) {
      await file.write(bytes.subarray(at, at + pipeBuf));
    }
  };
  return { write, close: file.close };
}

export function streamSink(stream: NodeJS.WritableStream, name: string): Sink {
  // Each write's callback is given its error too.
  stream.on('error', () => {});
  return (bytes) =>
    new Promise((resolve, reject) => {
      stream.write(bytes, (error) => (error ? reject(reworded(error, 'write', name)) : resolve()));
    });
}

/** The bytes of successive pieces. `next` is called once the last piece is no longer needed. */
export function fromPieces(next: () => Promise<Uint8Array | undefined>): Source {
  let rest: Uint8Array | undefined = EMPTY;
  return async (into) => {
    while (rest?.length === 0) rest = await next();
    if (!rest) return 0;
    const part = rest.subarray(0, into.length);
    into.set(part);
    rest = rest.subarray(part.length);
    return part.length;
  };
}

/** Reads into one buffer. A plain stream allocates for each read, which costs 30 MiB and time. */
export function socketReader(fd: number, name: string): Reader {
  const buffer = new Uint8Array(BUFFER_BYTES);
  let request: { resolve(piece?: Uint8Array): void; reject(error: unknown): void } | undefined;
  const options = {
    fd,
    writable: false,
    onread: {
      buffer,
      callback(count: number): boolean {
        request?.resolve(buffer.subarray(0, count));
        // Pauses until the piece has been used.
        return false;
      },
    },
  };
  // It starts to read as it is made, so not before someone asks.
  let socket: Socket | undefined;
  const start = (): Socket =>
    (socket ??= new Socket(options)
      .on('end', () => request?.resolve())
      .on('error', (error) => request?.reject(reworded(error, 'read', name)))
      .on('close', () => request?.reject(closedError('read', name))));
  const next = (): Promise<Uint8Array | undefined> =>
    new Promise((resolve, reject) => {
      request = { resolve, reject };
      const stream = start();
      if (stream.readableEnded) resolve(undefined);
      else if (stream.destroyed) reject(stream.errored ?? closedError('read', name));
      else stream.resume();
    });
  return {
    read: fromPieces(next),
    close() {
      start().destroy();
      buffer.fill(0);
    },
  };
}
