// Where output may go, and how each kind of target is opened.

import { type BigIntStats, open, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { promisify } from 'node:util';
import { Descriptor, fileError, isSameFile, quoted, reworded } from './descriptor.js';
import { checkAbsent, type Output, openTemporary } from './temporary.js';

/** Files that must never be written to, by what an error calls them. */
export type Protected = Record<string, BigIntStats>;

export interface OutputOptions {
  overwrite: boolean;
  /** Whether only the owner may read the file. */
  isPrivate: boolean;
  protect: Protected;
  /** Whether this is a Worker's thread. */
  isStoppable?: boolean;
}

export function checkUnprotected(target: BigIntStats, name: string, protect: Protected): void {
  // A terminal or a socket is rightly both input and output.
  if (target.isCharacterDevice() || target.isSocket()) return;
  for (const [role, stats] of Object.entries(protect)) {
    if (isSameFile(target, stats)) {
      throw fileError('ERR_INVALID_ARGUMENT', 'write', name, `it is the same file as the ${role}`);
    }
  }
}

export async function openOutput(path: string, options: OutputOptions): Promise<Output> {
  const name = quoted(path);
  try {
    const target = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (target?.isDirectory() || path.endsWith('/') || path.endsWith(sep)) {
      throw fileError('EISDIR', 'write', name, 'it is a directory');
    }
    if (target) checkUnprotected(target, name, options.protect);
    const storesNothing = target?.isCharacterDevice() || target?.isFIFO();
    if (!options.overwrite && !storesNothing) checkAbsent(path, name);
    if (target && !target.isFile()) return await openDevice(path, name);

    const mode = options.isPrivate ? 0o600 : Number(target?.mode ?? 0o666) & 0o666;
    // Through a symbolic link, it is the file at its end that is replaced.
    const real = target ? realPath(path) : join(realPath(dirname(path)), basename(path));
    return openTemporary({ ...options, path: real, name, mode });
  } catch (error) {
    throw reworded(error, 'write', name);
  }
}

/** The absolute path of something that exists, through no symbolic link. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // Windows cannot name the volume of a RAM disk. Node's own walk needs no such name, but comes
    // second because it takes `link/..` for the folder that holds the link.
    statSync(path);
    return realpathSync(path);
  }
}

/** A device or a named pipe cannot be replaced, and is written to directly. */
async function openDevice(path: string, name: string): Promise<Output> {
  const file = new Descriptor(await promisify(open)(path, 'w'), name);
  const close = (): void => file.close();
  return { write: file.write, fd: file.fd, commit: async () => close(), close };
}
