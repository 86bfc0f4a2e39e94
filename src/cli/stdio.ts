// Standard input, output and error.

import { isatty } from 'node:tty';
import { Descriptor, fileError, statsOf } from '../formats/files/descriptor.js';
import type { Input } from '../formats/files/input.js';
import { checkUnprotected, type Protected } from '../formats/files/output.js';
import {
  fromPieces,
  hasSockets,
  type Reader,
  socketReader,
  streamSink,
} from '../formats/files/pipe.js';
import type { Output } from '../formats/files/temporary.js';
import type { Sink } from '../formats/io.js';

const STDIN = 'standard input';
const STDOUT = 'standard output';

/** The reader of standard output has left, as `head` does. */
export class ReaderGone extends Error {}

export function standardInput(): Input {
  const stats = statsOf(0);
  if (stats.isDirectory()) throw fileError('EISDIR', 'read', STDIN, 'it is a directory');
  const file = { name: STDIN, fd: 0, stats };
  if (stats.isFile() || stats.isBlockDevice()) {
    return { ...file, read: new Descriptor(0, STDIN).read, close() {} };
  }
  // Not on the thread pool, where a read from an idle pipe would keep a failed process from exiting.
  const isSocket = (stats.isFIFO() || stats.isSocket()) && hasSockets();
  return { ...file, ...(isSocket ? socketReader(0, STDIN) : streamReader()) };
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

export function standardOutput(protect: Protected = []): Output {
  const stats = statsOf(1);
  checkUnprotected(stats, STDOUT, protect);
  // `process.stdout` does not notice when a file takes only part of a write, as a full disk does.
  const isStream = stats.isFIFO() || stats.isSocket() || isatty(1);
  const sink = isStream ? streamSink(process.stdout, STDOUT) : new Descriptor(1, STDOUT).write;
  const write: Sink = (bytes) =>
    sink(bytes).catch((error) => {
      throw error.code === 'EPIPE' ? new ReaderGone() : error;
    });
  return { write, fd: 1, async commit() {}, close() {} };
}
