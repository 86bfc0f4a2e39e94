// The program that the options ask for, with its key or passphrase.

import type { BigIntStats } from 'node:fs';
import { ageReader, ageWriter, MAX_WORK_FACTOR } from '../formats/age/file.js';
import { checkPassphrase, givenPassphrase, refusePublicKey } from '../formats/age/passphrase.js';
import { cobblestoneReader, cobblestoneWriter } from '../formats/cobblestone.js';
import { isSameFile, quoted } from '../formats/files/descriptor.js';
import { type Input, openInput } from '../formats/files/input.js';
import type { Protected } from '../formats/files/output.js';
import { fill } from '../formats/io.js';
import type { Program } from '../formats/machine.js';
import { type Options, UsageError } from './arguments.js';
import { askPassphrase } from './prompt.js';
import { parseKeyFile, parsePassphraseFile, SecretFault } from './secret-text.js';
import { warn } from './stdio.js';
import { isGarbled } from './utf8-arguments.js';

const SECRET_FILE_LIMIT = 65536;
/** Armor comes to the command out of mail and chat. */
const IS_LENIENT = true;

export interface Job {
  program: Program;
  /** The file that the secret came from. */
  protect: Protected;
}

async function readSecret<Secret>(
  role: string,
  path: string,
  input: Input,
  parse: (bytes: Uint8Array) => Secret,
): Promise<[Secret, BigIntStats]> {
  const file = await openInput(path);
  const bytes = new Uint8Array(SECRET_FILE_LIMIT + 1);
  try {
    if (!file.stats.isFile() && isSameFile(file.stats, input.stats)) {
      throw new UsageError(`the ${role} and the input cannot come from the same pipe or device`);
    }
    const length = await fill(file.read, bytes);
    if (length > SECRET_FILE_LIMIT) throw new SecretFault(`is over ${SECRET_FILE_LIMIT} bytes`);
    return [parse(bytes.subarray(0, length)), file.stats];
  } catch (error) {
    if (error instanceof SecretFault)
      error.message = `the ${role} ${quoted(path)} ${error.message}`;
    throw error;
  } finally {
    bytes.fill(0);
    file.close();
  }
}

export async function keyJob(
  isEncrypting: boolean,
  path: string,
  { context }: Options,
  input: Input,
): Promise<Job> {
  const [key, stats] = await readSecret('key file', path, input, (bytes) =>
    parseKeyFile(bytes, (doubt) => isEncrypting && warn(`the key file ${quoted(path)} ${doubt}`)),
  );
  if (isGarbled(context)) warn('--context is not valid UTF-8, so others like it match too');
  const program = (isEncrypting ? cobblestoneWriter : cobblestoneReader)(key, context);
  key.fill(0);
  return { program, protect: { 'key file': stats } };
}

export async function passphraseJob(
  isEncrypting: boolean,
  options: Options,
  input: Input,
): Promise<Job> {
  const path = options['passphrase-file'];
  const protect: Protected = {};
  let passphrase = async () => checkPassphrase(await askPassphrase(isEncrypting));
  if (path !== undefined) {
    const [line, stats] = await readSecret('passphrase file', path, input, (bytes) => {
      // Before its comments get the file refused with advice to keep only the key.
      if (isEncrypting) refusePublicKey(bytes);
      return parsePassphraseFile(bytes);
    });
    if (line !== line.trim()) {
      warn(`the passphrase in ${quoted(path)} starts or ends with a space, which is part of it`);
    }
    protect['passphrase file'] = stats;
    passphrase = givenPassphrase(line);
  }

  const chosen = options['work-factor'] ?? options['max-work-factor'];
  const workFactor = chosen === undefined ? undefined : Number(chosen);
  if (isEncrypting && workFactor && workFactor > MAX_WORK_FACTOR) {
    throw new UsageError(`--work-factor is at most ${MAX_WORK_FACTOR}`);
  }
  const program = isEncrypting
    ? ageWriter(passphrase, workFactor, options.armor, warn)
    : ageReader(passphrase, workFactor, IS_LENIENT);
  return { program, protect };
}
