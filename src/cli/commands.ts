// What each command does.

import { fchmodSync } from 'node:fs';
import { isatty } from 'node:tty';
import { fileError, statsOf } from '../formats/files/descriptor.js';
import { openInput } from '../formats/files/input.js';
import { type OutputOptions, openOutput } from '../formats/files/output.js';
import type { Output } from '../formats/files/temporary.js';
import { transfer } from '../formats/files/transfer.js';
import { engine, generateKey } from '../index.js';
import { type Options, PROMPT_ADVICE, type Request, UsageError } from './arguments.js';
import type { ProgressBar } from './progress.js';
import { jobFor, openUnquoted } from './secrets.js';
import { standardInput, standardOutput } from './stdio.js';

/** The package's version, which the build fills in. */
declare const VERSION: string;

/** The other end of a pipe may print to the terminal, so a short run keeps out of its way. */
const PIPE_BAR_DELAY_MS = 500;

function isStandardOutput(path: string | undefined): path is undefined | '-' | '/dev/stdout' {
  return path === undefined || path === '-' || path === '/dev/stdout';
}

async function outputFor(path: string | undefined, options: OutputOptions): Promise<Output> {
  return isStandardOutput(path) ? standardOutput(options.protect) : openOutput(path, options);
}

export function print(text: string): Promise<void> {
  return standardOutput().write(Buffer.from(text));
}

export function version(): Promise<void> {
  return print(`fleetcipher ${VERSION}\n`);
}

export async function info(): Promise<void> {
  const { name, isa, skipped } = engine();
  const { bun, deno, node } = process.versions;
  const runtime = bun ? `Bun ${bun}` : deno ? `Deno ${deno}` : `Node ${node}`;
  const rows = [
    ['version', VERSION],
    ['runtime', `${runtime}, ${process.platform} ${process.arch}`],
    ['engine', name],
    ['isa', isa],
    ...skipped.map((reason) => ['skipped', reason]),
  ];
  await print(rows.map(([label, value]) => `${`${label}:`.padEnd(9)}${value}\n`).join(''));
}

export async function keygen({ output: path }: Options): Promise<void> {
  const output = await outputFor(path, { overwrite: false, isPrivate: true, protect: [] });
  try {
    if (isStandardOutput(path)) makePrivate(output.fd);
    await output.write(Buffer.from(`${Buffer.from(generateKey()).toString('hex')}\n`));
    await output.commit();
  } finally {
    output.close();
  }
}

/** The shell's `>` makes a file that others can read. */
function makePrivate(fd: number): void {
  const stats = statsOf(fd);
  if (process.platform === 'win32' || !stats.isFile() || (stats.mode & 0o077n) === 0n) return;
  try {
    fchmodSync(fd, Number(stats.mode & 0o700n));
  } catch {
    const reason = 'others can read it, and its mode cannot be changed: use "keygen -o FILE"';
    throw fileError('EPERM', 'write a key to', 'standard output', reason);
  }
}

export async function convertFile(request: Request): Promise<void> {
  const { command, options, input: path } = request;
  const isEncrypting = command === 'encrypt';
  const isStandardInput = path === undefined || path === '-' || path === '/dev/stdin';
  const input = isStandardInput
    ? standardInput()
    : request.isInputAfterPrompt
      ? await openUnquoted(path, 'the input named after -p', PROMPT_ADVICE)
      : await openInput(path);
  let output: Output | undefined;
  let bar: ProgressBar | undefined;
  try {
    const { program, protect } = await jobFor(request, input);
    output = await outputFor(options.output, {
      overwrite: options.force ?? false,
      isPrivate: !isEncrypting,
      protect: [...protect, ['input', input.stats]],
    });
    if (isEncrypting && !options.armor && isatty(output.fd)) {
      const remedy = request.keys.length === 0 ? '-o, -a' : '-o';
      throw new UsageError(`ciphertext is not written to a terminal: use ${remedy} or a pipe`);
    }
    if (isatty(2) && !isatty(output.fd) && !(isStandardInput && isatty(0))) {
      // Only now, so that a run in a script does not spend time on its libraries.
      const { ProgressBar } = await import('./progress.js');
      bar = new ProgressBar(statsOf(output.fd).isFIFO() ? PIPE_BAR_DELAY_MS : 0);
    }
    await transfer(program, input, output, { onProgress: bar?.update, isEncrypting });
  } finally {
    bar?.finish();
    output?.close();
    input.close();
  }
}
