// Standard input, output and error.

import { type BigIntStats, fstatSync } from 'node:fs';
import { isatty } from 'node:tty';
import { Descriptor, fileError, reworded } from '../formats/files/descriptor.js';
import type { Input } from '../formats/files/input.js';
import { checkUnprotected, type Output, type Protected } from '../formats/files/output.js';
import { fromPieces, type Sink } from '../formats/io.js';

const STDIN = 'standard input';
const STDOUT = 'standard output';

export function statsOf(fd: number): BigIntStats {
  return fstatSync(fd, { bigint: true });
}

export function report(message: string): void {
  process.stderr.write(`fleetcipher: ${message}\n`);
}

export function warn(message: string): void {
  report(`warning: ${message}`);
}

export function standardInput(): Input {
  const stats = statsOf(0);
  if (stats.isDirectory()) throw fileError('EISDIR', 'read', STDIN, 'it is a directory');
  if (stats.isFile() || stats.isBlockDevice()) {
    return { read: new Descriptor(0, STDIN).read, stats, close() {} };
  }
  // On the thread pool, a read from an idle pipe would keep a failed process from exiting.
  let pieces: AsyncIterator<Uint8Array> | undefined;
  const read = fromPieces(async () => {
    pieces ??= process.stdin[Symbol.asyncIterator]();
    return (await pieces.next()).value;
  });
  return { read, stats, close: () => void (pieces && process.stdin.destroy()) };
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
      process.stdout.write(bytes, (error) =>
        error ? reject(reworded(error, 'write', STDOUT)) : resolve(),
      );
    });
}
