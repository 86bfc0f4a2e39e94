// Where output may go, and how each kind of target is opened.

import { type BigIntStats, open, statSync } from 'node:fs';
import { sep } from 'node:path';
import { promisify } from 'node:util';
import { Descriptor, fileError, isSameFile, quoted, reworded } from './descriptor.js';
import { isPlanted, placeOfNew, realPath } from './place.js';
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
    const real = target ? realPath(path) : placeOfNew(path);
    const owner = target && !isPlanted(target, real) ? target : undefined;
    return openTemporary({ ...options, path: real, name, mode, owner });
  } catch (error) {
    throw reworded(error, 'write', name);
  }
}

/** A device or a named pipe cannot be replaced, and is written to directly. */
async function openDevice(path: string, name: string): Promise<Output> {
  const file = new Descriptor(await promisify(open)(path, 'w'), name);
  const close = (): void => file.close();
  return { write: file.write, fd: file.fd, commit: async () => close(), close };
}
