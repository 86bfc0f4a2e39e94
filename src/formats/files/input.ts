import { type BigIntStats, closeSync, constants, fstatSync, open, openSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Signal } from '../../base/signal.js';
import { unlessAborted } from '../../base/signal.js';
import type { Source } from '../io.js';
import { Descriptor, fileError, isSameFile, quoted, reworded } from './descriptor.js';

export interface Input {
  /** What messages call it. */
  readonly name: string;
  readonly fd: number;
  readonly read: Source;
  /** As they were when it was opened. */
  readonly stats: BigIntStats;
  close(): void;
}

export function statsOf(fd: number): BigIntStats {
  return fstatSync(fd, { bigint: true });
}

export async function openInput(path: string, signal?: Signal): Promise<Input> {
  const name = quoted(path);
  // Opening a named pipe waits for its writer, and so is not done synchronously.
  const opening = promisify(open)(path, 'r');
  let fd = await unlessAborted(opening, signal).catch((error) => {
    opening.then(closeSync).catch(() => {});
    throw error === signal?.reason ? error : reworded(error, 'read', name);
  });
  const stats = statsOf(fd);
  if (stats.isDirectory()) {
    closeSync(fd);
    throw fileError('EISDIR', 'read', name, 'it is a directory');
  }
  if (stats.isFIFO() && process.platform !== 'win32') fd = withoutBlocking(fd, path);
  const file = new Descriptor(fd, name);
  return { name, fd, read: file.read, stats, close: () => file.close() };
}

/**
 * Trades an open pipe for one whose reads do not wait. A thread that waits on an idle pipe cannot
 * be called back, and keeps the process from exiting. Node has no `fcntl`, so it is opened again.
 */
function withoutBlocking(fd: number, path: string): number {
  let second: number;
  try {
    second = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch {
    // Its writer has removed the name.
    return fd;
  }
  const [kept, spare] = isSameFile(statsOf(fd), statsOf(second)) ? [second, fd] : [fd, second];
  closeSync(spare);
  return kept;
}

/** Whether a file was cut or rewritten since it was opened. One that only grew was read whole. */
export function hasChanged({ fd, stats }: Input, bytesRead: number): boolean {
  if (!stats.isFile()) return false;
  const { size, mtimeNs } = statsOf(fd);
  if (size < stats.size) return true;
  return mtimeNs !== stats.mtimeNs && (size === stats.size || bytesRead < stats.size);
}
