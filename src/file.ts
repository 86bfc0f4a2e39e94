/** From one file to another, whole or not at all. For Node, Bun and Deno. @module */

import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import type { AgeDecryptOptions, AgeEncryptOptions } from './age.js';
import {
  checkCallback,
  checkFlag,
  checkNoSurplus,
  checkOptions,
  checkSignal,
} from './api/check.js';
import { codedError, wrongType, wrongValue } from './base/errors.js';
import { throwIfAborted } from './base/signal.js';
import { ageReader, ageWriter } from './formats/age/file.js';
import { givenPassphrase } from './formats/age/passphrase.js';
import { cobblestoneReader, cobblestoneWriter } from './formats/cobblestone.js';
import { openInput } from './formats/files/input.js';
import { openOutput } from './formats/files/output.js';
import { checkDistinct } from './formats/files/place.js';
import type { Output } from './formats/files/temporary.js';
import { transfer } from './formats/files/transfer.js';
import type { Progress } from './formats/io.js';
import type { Program } from './formats/machine.js';
import { CONTEXT_HINTS, type StreamOptions } from './formats/options.js';
import type { Keyring } from './keyring.js';

export type { Progress };

/** Give either `key`, with `context` if you like, or `passphrase`. */
export interface FileOptions extends StreamOptions {
  /** 16 or 32 random bytes, or a keyring, for a Cobblestone file. */
  key?: Uint8Array | Keyring | null;
  /** For an age file. */
  passphrase?: string | Uint8Array | null;
  /** Whether an existing file may be replaced. The input never is. */
  overwrite?: boolean | null;
  onProgress?: ((progress: Progress) => void) | null;
  /** Stops the call, which then rejects with the signal's reason and leaves no output. */
  signal?: AbortSignal | null;
}

const COMMON_OPTIONS = ['key', 'passphrase', 'context', 'overwrite', 'onProgress', 'signal'];

/**
 * Encrypts a file: with a key as Cobblestone, and with a passphrase as age. `to` appears, or is
 * replaced, only on success.
 *
 * @example
 * await encryptFile('backup.tar', 'backup.tar.enc', { key });
 */
export async function encryptFile(
  from: string | URL,
  to: string | URL,
  options: FileOptions & AgeEncryptOptions,
  ...surplus: []
): Promise<void> {
  checkNoSurplus(surplus, 'encryptFile(from, to, options)');
  const checked = checkFileOptions(options, ['workFactor', 'armor']);
  if (typeof checked.context === 'string') checkDistinct(checked.context, '"context"');
  const program =
    checked.key == null
      ? ageWriter(givenPassphrase(checked.passphrase), checked.workFactor, checked.armor)
      : cobblestoneWriter(checked.key, checked.context);
  await convertFile(program, from, to, checked, false).finally(program.wipe);
}

/**
 * Decrypts a file. `to` appears, or is replaced, only once all of it is known to be authentic, and
 * only its owner can read it. On Windows it has the permissions of its folder instead.
 *
 * @example
 * await decryptFile('notes.txt.age', 'notes.txt', { passphrase });
 */
export async function decryptFile(
  from: string | URL,
  to: string | URL,
  options: FileOptions & AgeDecryptOptions,
  ...surplus: []
): Promise<void> {
  checkNoSurplus(surplus, 'decryptFile(from, to, options)');
  const checked = checkFileOptions(options, ['maxWorkFactor', 'lenient']);
  const program =
    checked.key == null
      ? ageReader(givenPassphrase(checked.passphrase), checked.maxWorkFactor, checked.lenient)
      : cobblestoneReader(checked.key, checked.context);
  await convertFile(program, from, to, checked, true).finally(program.wipe);
}

function checkFileOptions<Options extends FileOptions>(
  options: Options,
  ageOptions: (keyof Options & string)[],
): Partial<Options> {
  const checked = checkOptions(
    options,
    [...COMMON_OPTIONS, ...ageOptions],
    [
      ...CONTEXT_HINTS,
      { names: ['password'], advice: '"passphrase"' },
      { names: ['ring', 'keyring'], advice: '"key"' },
      { names: ['force', 'replace'], advice: '"overwrite"' },
    ],
  );
  const { key, passphrase, overwrite, onProgress } = checked;
  if ((key == null) === (passphrase == null)) {
    const message = `"options" expected "key" or "passphrase", got ${key ? 'both' : 'neither'}`;
    throw codedError('ERR_INVALID_ARGUMENT', message, TypeError);
  }
  // An option that the format lacks is refused: a context that bound nothing would be a trap.
  const foreign = key == null ? ['context' as const] : ageOptions;
  const misplaced = foreign.find((name) => checked[name] != null && checked[name] !== false);
  if (misplaced) {
    const message = `"${misplaced}" expected nothing: it needs a ${key ? 'passphrase' : 'key'}`;
    throw codedError('ERR_INVALID_ARGUMENT', message, TypeError);
  }
  checkFlag(overwrite, 'overwrite');
  checkCallback(onProgress, 'onProgress');
  return checked;
}

function checkPath(path: unknown, name: string): string {
  if (path instanceof URL) {
    if (path.protocol !== 'file:') throw wrongValue(name, 'a file: URL', 'another kind');
    return checkPath(fileURLToPath(path), name);
  }
  if (typeof path !== 'string') throw wrongType(name, 'string or URL', path);
  if (path === '') throw wrongValue(name, 'a path', 'an empty string');
  if (path.includes('\0')) throw wrongValue(name, 'a path', 'a string with a zero byte');
  checkDistinct(path, `"${name}"`);
  return path;
}

async function convertFile(
  program: Program,
  from: unknown,
  to: unknown,
  { overwrite, onProgress, signal: givenSignal }: FileOptions,
  isDecrypting: boolean,
): Promise<void> {
  const [inputPath, outputPath] = [checkPath(from, 'from'), checkPath(to, 'to')];
  const signal = checkSignal(givenSignal);
  throwIfAborted(signal);

  const input = await openInput(inputPath, signal);
  let output: Output | undefined;
  try {
    output = await openOutput(outputPath, {
      overwrite: overwrite ?? false,
      isPrivate: isDecrypting,
      protect: [['input', input.stats]],
      isStoppable: !isMainThread,
      signal,
    });
    await transfer(program, input, output, { onProgress, isEncrypting: !isDecrypting, signal });
  } finally {
    output?.close();
    input.close();
  }
}
