// Where output may go, and how each kind of target is opened.

import { type BigIntStats, statSync } from 'node:fs';
import { sep } from 'node:path';
import type { Signal } from '../../base/signal.js';
import { Descriptor, fileError, isSameFile, quoted, reworded } from './descriptor.js';
import { openUnlessAborted } from './input.js';
import { writeNamedPipe } from './pipe.js';
import { isPlanted, placeOfNew, realPath } from './place.js';
import { checkAbsent, type Output, openTemporary } from './temporary.js';

/** Files that must never be written to, each with what an error calls it. */
export type Protected = [role: string, stats: BigIntStats][];

export interface OutputOptions {
  overwrite: boolean;
  /** Whether only the owner may read the file. */
  isPrivate: boolean;
  protect: Protected;
  /** Whether this is a Worker's thread. */
  isStoppable?: boolean;
  signal?: Signal;
}

export function checkUnprotected(target: BigIntStats, name: string, protect: Protected): void {
  // A terminal or a socket is rightly both input and output.
  if (target.isCharacterDevice() || target.isSocket()) return;
  for (const [role, stats] of protect) {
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
    if (target && !target.isFile()) {
      // A device or a named pipe cannot be replaced, and is written to directly.
      const { fd, write, close } = target.isFIFO()
        ? await writeNamedPipe(path, name, options.signal)
        : new Descriptor(await openUnlessAborted(path, 'w', options.signal), name);
      return { fd, write, close, commit: async () => close() };
    }

    const mode = options.isPrivate ? 0o600 : Number(target?.mode ?? 0o666) & 0o666;
    const real = target ? realPath(path) : placeOfNew(path);
    const owner = target && !isPlanted(target, real) ? target : undefined;
    return openTemporary({ ...options, path: real, name, mode, owner });
  } catch (error) {
    throw error === options.signal?.reason ? error : reworded(error, 'write', name);
  }
}
