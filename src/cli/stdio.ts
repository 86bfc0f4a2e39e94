// Standard input, output and error.

import { Socket } from 'node:net';
import { isatty } from 'node:tty';
import { EMPTY } from '../base/bytes.js';
import { Descriptor, fileError, reworded } from '../formats/files/descriptor.js';
import { type Input, statsOf } from '../formats/files/input.js';
import { checkUnprotected, type Protected } from '../formats/files/output.js';
import type { Output } from '../formats/files/temporary.js';
import type { Sink, Source } from '../formats/io.js';

const STDIN = 'standard input';
const STDOUT = 'standard output';
const PIPE_BYTES = 2 ** 18;

/** The reader of standard output has all that it wants, as `head` does. */
export class ReaderGone extends Error {}

export function report(message: string): void {
  process.stderr.write(`fleetcipher: ${message}\n`);
}

export function warn(message: string): void {
  report(`warning: ${message}`);
}

export function standardInput(): Input {
  const stats = statsOf(0);
  if (stats.isDirectory()) throw fileError('EISDIR', 'read', STDIN, 'it is a directory');
  const file = { name: STDIN, fd: 0, stats };
  if (stats.isFile() || stats.isBlockDevice()) {
    return { ...file, read: new Descriptor(0, STDIN).read, close() {} };
  }
  // Not on the thread pool, where a read from an idle pipe would keep a failed process from exiting.
  const { bun, deno } = process.versions;
  const isNodePipe = (stats.isFIFO() || stats.isSocket()) && !bun && !deno;
  return { ...file, ...(isNodePipe ? pipeReader() : streamReader()) };
}

type Reader = Pick<Input, 'read' | 'close'>;

/** The bytes of successive pieces. `next` is called once the last piece is no longer needed. */
function fromPieces(next: () => Promise<Uint8Array | undefined>): Source {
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

function streamReader(): Reader {
  let pieces: AsyncIterator<Uint8Array> | undefined;
  return {
    // Not before the first read, so that what is typed at a prompt is not taken for input.
    read: fromPieces(async () => {
      pieces ??= process.stdin[Symbol.asyncIterator]();
      return (await pieces.next()).value;
    }),
    close: () => void (pieces && process.stdin.destroy()),
  };
}

/** Reads into one buffer. `process.stdin` allocates for each read, which costs 30 MiB and time. */
function pipeReader(): Reader {
  const buffer = new Uint8Array(PIPE_BYTES);
  let request: { resolve(piece?: Uint8Array): void; reject(error: unknown): void } | undefined;
  const options = {
    fd: 0,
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
  let socket: Socket | undefined;
  const next = (): Promise<Uint8Array | undefined> =>
    new Promise((resolve, reject) => {
      request = { resolve, reject };
      socket ??= new Socket(options)
        .on('end', () => request?.resolve())
        .on('error', (error) => request?.reject(reworded(error, 'read', STDIN)));
      if (socket.errored) reject(socket.errored);
      else if (socket.readableEnded) resolve(undefined);
      else socket.resume();
    });
  return { read: fromPieces(next), close: () => void socket?.destroy() };
}

export function standardOutput(protect: Protected = {}): Output {
  const stats = statsOf(1);
  checkUnprotected(stats, STDOUT, protect);
  // `process.stdout` does not notice when a file takes only part of a write, as a full disk does.
  const isStream = stats.isFIFO() || stats.isSocket() || isatty(1);
  const write = isStream ? streamSink() : new Descriptor(1, STDOUT).write;
  return { write, fd: 1, async commit() {}, close() {} };
}

function streamSink(): Sink {
  // Each write's callback is given its error too.
  process.stdout.on('error', () => {});
  return (bytes) =>
    new Promise((resolve, reject) => {
      process.stdout.write(bytes, (error?: NodeJS.ErrnoException | null) => {
        if (!error) resolve();
        else reject(error.code === 'EPIPE' ? new ReaderGone() : reworded(error, 'write', STDOUT));
      });
    });
}
