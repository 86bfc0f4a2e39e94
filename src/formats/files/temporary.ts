// A file that appears whole or not at all: it is written beside its target, synced, and renamed.

import { fchownSync, linkSync, lstatSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, toNamespacedPath } from 'node:path';
import { CAN_LOAD_ADDON } from '#native';
import { randomBytes } from '../../api/random.js';
import { throwIfAborted } from '../../base/signal.js';
import { loadAddon } from '../../engine/backends/addon.js';
import type { Sink } from '../io.js';
import { Descriptor, fileError, reworded } from './descriptor.js';

export interface Output {
  readonly write: Sink;
  /** The file descriptor that `write` writes to. */
  readonly fd: number;
  /** Makes what was written the target's content, unless `signal` has aborted by then. */
  commit(signal?: AbortSignal): Promise<void>;
  /** Discards whatever was not committed. */
  close(): void;
}

interface Owner {
  uid: bigint;
  gid: bigint;
}

export interface Target {
  /** Absolute, in case the working directory changes before the end, and through no link. */
  path: string;
  /** What messages call it. */
  name: string;
  mode: number;
  /** That of the file to be replaced. */
  owner?: Owner;
  overwrite: boolean;
  /** Whether the thread can be stopped with no `exit` event, as a Worker can. */
  isStoppable?: boolean;
}

/** The outputs that have a temporary file. */
const unfinished: Set<Output> = /* @__PURE__ */ new Set();

/** Removes every temporary file at once. It runs by itself if the process exits. */
export function discardUnfinished(): void {
  for (const output of unfinished) output.close();
}

/** The exports of `crates/node/src/temporary.rs`. */
interface Remover {
  removeAtEnd(path: string): void;
  forgetAtEnd(path: string): void;
}

/** Only the addon can remove a file once JavaScript has stopped. */
function addonIfAny(): Remover | undefined {
  try {
    return loadAddon() as object as Remover;
  } catch {
    return undefined;
  }
}

export function openTemporary({ path, name, mode, owner, overwrite, isStoppable }: Target): Output {
  const folder = dirname(path);
  const temporary = join(folder, `.fleetcipher-${Buffer.from(randomBytes(8)).toString('hex')}.tmp`);
  const addon = CAN_LOAD_ADDON && isStoppable ? addonIfAny() : undefined;
  // Synchronously, so that no signal handler can run while the file exists unrecorded.
  const file = new Descriptor(openSync(temporary, 'wx', mode), name);
  addon?.removeAtEnd(toNamespacedPath(temporary));

  const output: Output = {
    write: file.write,
    fd: file.fd,
    async commit(signal) {
      await file.sync();
      throwIfAborted(signal);
      if (owner) giveTo(owner, file.fd);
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
        addon?.forgetAtEnd(toNamespacedPath(temporary));
      }
    },
  };
  if (unfinished.size === 0) process.on('exit', discardUnfinished);
  unfinished.add(output);
  return output;
}

/** Root can set the user and the group. Others can set one of their own groups, or nothing. */
function giveTo({ uid, gid }: Owner, fd: number): void {
  try {
    fchownSync(fd, -1, Number(gid));
    fchownSync(fd, Number(uid), -1);
  } catch {
    // The file stays its writer's.
  }
}

export function checkAbsent(path: string, name: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) {
    throw fileError('EEXIST', 'write', name, 'it already exists');
  }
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
