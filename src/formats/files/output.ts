// Output that appears whole or not at all: it is written beside its target, synced, and renamed.

import {
  type BigIntStats,
  linkSync,
  lstatSync,
  open,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { promisify } from 'node:util';
import { randomBytes } from '../../api/random.js';
import type { Sink } from '../io.js';
import { Descriptor, fileError, isSameFile, quoted, reworded } from './descriptor.js';

export interface Output {
  readonly write: Sink;
  /** The file descriptor that `write` writes to. */
  readonly fd: number;
  /** Makes what was written the target's content, unless `signal` has aborted by then. */
  commit(signal?: AbortSignal): Promise<void>;
  /** Discards whatever was not committed. */
  close(): void;
}

/** Files that must never be written to, by what an error calls them. */
export type Protected = Record<string, BigIntStats>;

export interface OutputOptions {
  overwrite: boolean;
  /** Whether only the owner may read the file. */
  isPrivate: boolean;
  protect: Protected;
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
    return openTemporary(target ? realpathSync.native(path) : path, name, mode, options.overwrite);
  } catch (error) {
    throw reworded(error, 'write', name);
  }
}

function checkAbsent(path: string, name: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) {
    throw fileError('EEXIST', 'write', name, 'it already exists');
  }
}

/** A device or a named pipe cannot be replaced, and is written to directly. */
async function openDevice(path: string, name: string): Promise<Output> {
  const file = new Descriptor(await promisify(open)(path, 'w'), name);
  const close = (): void => file.close();
  return { write: file.write, fd: file.fd, commit: async () => close(), close };
}

/** The outputs that have a temporary file. */
const unfinished: Set<Output> = /* @__PURE__ */ new Set();

/** Removes every temporary file at once. It runs by itself if the process exits. */
export function discardUnfinished(): void {
  for (const output of unfinished) output.close();
}

function openTemporary(target: string, name: string, mode: number, overwrite: boolean): Output {
  // Resolved now, in case the working directory changes before the end.
  const folder = realpathSync.native(dirname(target));
  const path = folder + sep + basename(target);
  const temporary = `${folder}${sep}.fleetcipher-${Buffer.from(randomBytes(8)).toString('hex')}.tmp`;
  // Synchronously, so that no signal handler can run while the file exists unrecorded.
  const file = new Descriptor(openSync(temporary, 'wx', mode), name);

  const output: Output = {
    write: file.write,
    fd: file.fd,
    async commit(signal) {
      await file.sync();
      signal?.throwIfAborted();
      try {
        file.close();
        if (overwrite) renameSync(temporary, path);
        else renameIfAbsent(temporary, path, name);
      } catch (error) {
        throw reworded(error, 'write', name);
      }
      output.close();
      await syncFolder(folder);
    },
    close() {
      if (!unfinished.delete(output)) return;
      if (unfinished.size === 0) process.off('exit', discardUnfinished);
      try {
        file.close();
      } finally {
        rmSync(temporary, { force: true });
      }
    },
  };
  if (unfinished.size === 0) process.on('exit', discardUnfinished);
  unfinished.add(output);
  return output;
}

/** Unlike a rename, a link fails if the target has appeared since it was checked. */
function renameIfAbsent(from: string, to: string, name: string): void {
  try {
    linkSync(from, to);
  } catch {
    // Either the target exists, or this file system has no hard links, as FAT has none.
    checkAbsent(to, name);
    renameSync(from, to);
  }
}

/** Makes a rename survive a loss of power, where a folder can be synced. Windows cannot. */
async function syncFolder(path: string): Promise<void> {
  let folder: Descriptor | undefined;
  try {
    folder = new Descriptor(openSync(path, 'r'), path);
    await folder.sync();
  } catch {
    // The file is whole and in place, so the operation has not failed.
  } finally {
    folder?.close();
  }
}
