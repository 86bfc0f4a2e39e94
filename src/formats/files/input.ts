import { type BigIntStats, closeSync, open, stat } from 'node:fs';
import { promisify } from 'node:util';
import { codedError } from '../../base/errors.js';
import { type Signal, unlessAborted } from '../../base/signal.js';
import { Descriptor, fileError, quoted, reworded, statsOf } from './descriptor.js';
import { type Reader, readNamedPipe } from './pipe.js';

export interface Input extends Reader {
  /** What messages call it. */
  readonly name: string;
  readonly fd: number;
  /** As they were when it was opened. */
  readonly stats: BigIntStats;
}

export async function openInput(path: string, signal?: Signal): Promise<Input> {
  const name = quoted(path);
  try {
    // On Windows, asking about a pipe would use up a connection to it.
    const isPipe =
      process.platform !== 'win32' && (await unlessAborted(promisify(stat)(path), signal)).isFIFO();
    const { fd, read, close } = await (isPipe ? readNamedPipe : readFile)(path, name, signal);
    const stats = statsOf(fd);
    if (!stats.isDirectory()) return { name, fd, stats, read, close };
    close();
    throw fileError('EISDIR', 'read', name, 'it is a directory');
  } catch (error) {
    throw error === signal?.reason ? error : reworded(error, 'read', name);
  }
}

async function readFile(path: string, name: string, signal: Signal): Promise<Descriptor> {
  return new Descriptor(await openUnlessAborted(path, 'r', signal), name);
}

/** A device or a network's file may take any time to open. */
export function openUnlessAborted(path: string, flags: string, signal: Signal): Promise<number> {
  const opening = promisify(open)(path, flags);
  return unlessAborted(opening, signal).catch((error) => {
    opening.then(closeSync).catch(() => {});
    throw error;
  });
}

/** A file that grew may also have been rewritten, and nothing tells the two apart. */
export function checkUnchanged({ name, fd, stats }: Input): void {
  if (!stats.isFile()) return;
  const { size, mtimeNs } = statsOf(fd);
  if (size === stats.size && mtimeNs === stats.mtimeNs) return;
  const message =
    `${name} changed while it was read, so its copy could be torn. Try again when nothing writes ` +
    'to it. To encrypt a growing log as it stands, pass it through a pipe';
  throw codedError('ERR_INPUT_CHANGED', message);
}
