// Where a name leads. Through a symbolic link, it is the file at its end that is written.

import { type BigIntStats, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { codedError } from '../../base/errors.js';

const STICKY = 0o1000n;

/**
 * Node gives U+FFFD for each byte of a name or an argument that is not UTF-8, and writes it for a
 * lone surrogate. So text with either stands for many, and as a path it may be a neighbour's.
 */
export function checkDistinct(text: string, what: string): void {
  if (!/[\ufffd\p{Surrogate}]/u.test(text)) return;
  const message =
    `${what} has U+FFFD, which stands for any bytes that are not valid UTF-8, so it cannot be ` +
    'told from others like it: use another name';
  throw codedError('ERR_INVALID_ARGUMENT', message, RangeError);
}

/** A path that is not UTF-8 would be another path as a string. The error is shaped as Node's. */
function asText(path: Buffer): string {
  const text = path.toString();
  if (path.equals(Buffer.from(text))) return text;
  const error = new Error('EILSEQ: a folder or link on its path is not valid UTF-8');
  throw Object.assign(error, { code: 'EILSEQ', syscall: 'realpath' });
}

/** The absolute path of something that exists, through no symbolic link. */
export function realPath(path: string): string {
  let real: Buffer;
  try {
    real = realpathSync.native(path, 'buffer');
  } catch {
    // Windows cannot name the volume of a RAM disk. Node's own walk needs no such name, but comes
    // second because it takes `link/..` for the folder that holds the link.
    statSync(path);
    real = realpathSync(path, 'buffer');
  }
  return asText(real);
}

/** The same for a file that is yet to be made. `stat` has found no loop of links at `path`. */
export function placeOfNew(path: string): string {
  const folder = realPath(dirname(path));
  const place = join(folder, basename(path));
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return place;
  const next = asText(readlinkSync(place, 'buffer'));
  // Not `join`, which would drop `link/..`.
  return placeOfNew(isAbsolute(next) ? next : folder + sep + next);
}

/** Whether a stranger may have made this file, as in /tmp, to be given what replaces it. */
export function isPlanted(file: BigIntStats, path: string): boolean {
  const folder = statSync(dirname(path), { bigint: true });
  return (folder.mode & STICKY) !== 0n && file.uid !== folder.uid;
}
