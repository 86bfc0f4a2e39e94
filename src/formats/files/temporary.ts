// A file that appears whole or not at all: it is written beside its target, synced, and renamed.
//
// On Linux it has no name until it is whole, so nothing is left of it however the process ends.
// Elsewhere it has a hidden name, which is removed at every end that the process can see coming.

import { constants, fchownSync, linkSync, lstatSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, toNamespacedPath } from 'node:path';
import { randomBytes } from '../../api/random.js';
import { type Signal, throwIfAborted } from '../../base/signal.js';
import { loadNative } from '../../engine/backends/native.js';
import type { Sink } from '../io.js';
import { discardAtEnd } from './cleanup.js';
import { Descriptor, fileError, reworded } from './descriptor.js';

/** Linux's `O_TMPFILE` is this and `O_DIRECTORY`. Node has no name for it. */
const TMPFILE_BIT = 0o20000000;
const COPY_BYTES = 2 ** 20;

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
  /** Whether it holds plaintext or a key. */
  isPrivate: boolean;
  /** Whether the thread can be stopped with no `exit` event, as a Worker can. */
  isStoppable?: boolean;
}

/** The exports of `crates/node/src/temporary.rs`. */
interface FileAddon {
  removeAtEnd(path: string): void;
  forgetAtEnd(path: string): void;
  linkUnnamed(from: string, path: string): boolean;
}

function addonIfAny(): FileAddon | undefined {
  try {
    return loadNative().addon as object as FileAddon;
  } catch {
    return undefined;
  }
}

export function openTemporary(target: Target): Output {
  return openUnnamed(target) ?? openNamed(target);
}

function hiddenPath({ path }: Target): string {
  return join(dirname(path), `.fleetcipher-${Buffer.from(randomBytes(8)).toString('hex')}.tmp`);
}

/**
 * Naming it takes `linkat`, which only the addon has. Without that it is copied once it is whole,
 * which is worth the time and the space only for a secret.
 */
function openUnnamed(target: Target): Output | undefined {
  if (process.platform !== 'linux') return undefined;
  const addon = addonIfAny();
  if (!addon && !target.isPrivate) return undefined;
  let file: Descriptor;
  try {
    const flags = TMPFILE_BIT | constants.O_DIRECTORY | constants.O_RDWR;
    file = new Descriptor(openSync(dirname(target.path), flags, target.mode), target.name);
  } catch {
    // NFS and FAT have no such files. Any other cause will stop a named file too.
    return undefined;
  }

  async function commit(signal: Signal): Promise<void> {
    if (addon) await file.sync();
    throwIfAborted(signal);
    const hidden = hiddenPath(target);
    if (addon?.linkUnnamed(`/proc/self/fd/${file.fd}`, hidden)) await publish(file, hidden, target);
    else await copy(file, target, signal);
  }
  return { write: file.write, fd: file.fd, commit, close: file.close };
}

async function copy(file: Descriptor, target: Target, signal: Signal): Promise<void> {
  const output = openNamed(target);
  const buffer = new Uint8Array(COPY_BYTES);
  try {
    for (let at = 0; ; ) {
      const count = await file.read(buffer, at);
      if (count === 0) break;
      throwIfAborted(signal);
      await output.write(buffer.subarray(0, count));
      at += count;
    }
    await output.commit(signal);
  } finally {
    buffer.fill(0);
    output.close();
  }
}

function openNamed(target: Target): Output {
  const hidden = hiddenPath(target);
  // Only the addon can remove a file once JavaScript has stopped.
  const addon = target.isStoppable ? addonIfAny() : undefined;
  let file: Descriptor;
  function close(): void {
    forget();
    try {
      file.close();
    } finally {
      rmSync(hidden, { force: true });
      addon?.forgetAtEnd(toNamespacedPath(hidden));
    }
  }

  // Signals are caught from before the file exists.
  const forget = discardAtEnd(close);
  try {
    file = new Descriptor(openSync(hidden, 'wx', target.mode), target.name);
  } catch (error) {
    forget();
    throw reworded(error, 'write', target.name);
  }
  addon?.removeAtEnd(toNamespacedPath(hidden));

  async function commit(signal: Signal): Promise<void> {
    await file.sync();
    throwIfAborted(signal);
    await publish(file, hidden, target);
  }
  return { write: file.write, fd: file.fd, commit, close };
}

/** Closes a whole file, and moves it from its hidden name to the target. */
async function publish(file: Descriptor, hidden: string, target: Target): Promise<void> {
  const { path, name, owner } = target;
  try {
    if (owner) giveTo(owner, file.fd);
    file.close();
    if (target.overwrite) renameSync(hidden, path);
    else renameIfAbsent(hidden, path, name);
  } catch (error) {
    throw reworded(error, 'write', name);
  } finally {
    rmSync(hidden, { force: true });
  }
  await syncFolder(dirname(path));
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
