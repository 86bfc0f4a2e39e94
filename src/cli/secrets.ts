// The program that the options ask for, with its keys or passphrase.

import { wipe } from '../base/bytes.js';
import { ageReader, ageWriter, MAX_WORK_FACTOR } from '../formats/age/file.js';
import {
  checkPassphrase,
  givenPassphrase,
  type PassphraseSource,
} from '../formats/age/passphrase.js';
import { refusePublicKey } from '../formats/age/public-key.js';
import { cobblestoneReader, cobblestoneWriter } from '../formats/cobblestone.js';
import { isSameFile, quoted } from '../formats/files/descriptor.js';
import { type Input, openInput } from '../formats/files/input.js';
import type { Protected } from '../formats/files/output.js';
import { fill } from '../formats/io.js';
import type { Program } from '../formats/machine.js';
import { type HasRingKeys, RING_KEYS } from '../formats/ring-keys.js';
import { type KeySource, type Options, type Request, UsageError } from './arguments.js';
import { askPassphrase } from './prompt.js';
import { parseKey, parseKeyFile, parsePassphraseFile, SecretFault } from './secret-text.js';

const SECRET_FILE_LIMIT = 65536;
/** Armor comes to the command out of mail and chat. */
const IS_LENIENT = true;

export interface Job {
  program: Program;
  /** The files that secrets came from. */
  protect: Protected;
}

/** What reading a secret needs to know of the job. */
interface Setting {
  isEncrypting: boolean;
  input: Input;
  protect: Protected;
}

export async function jobFor({ command, options, keys }: Request, input: Input): Promise<Job> {
  const setting: Setting = { isEncrypting: command === 'encrypt', input, protect: [] };
  const program = await (keys.length > 0
    ? keyProgram(keys, options, setting)
    : passphraseProgram(options, setting));
  return { program, protect: setting.protect };
}

/** Opens a file whose name may be a secret in the wrong place. An error calls it `role`. */
export async function openUnquoted(path: string, role: string, advice: string): Promise<Input> {
  try {
    return await openInput(path);
  } catch (error) {
    throw new Error(`${(error as Error).message.replace(quoted(path), role)} (${advice})`);
  }
}

function named<Secret>(name: string, parse: () => Secret): Secret {
  try {
    return parse();
  } catch (error) {
    if (error instanceof SecretFault) error.message = `${name} ${error.message}`;
    throw error;
  }
}

async function readSecret<Secret>(
  kind: 'key' | 'passphrase',
  path: string,
  ordinal: string,
  { input, protect }: Setting,
  parse: (bytes: Uint8Array) => Secret,
): Promise<Secret> {
  const role = `${kind} file`;
  const advice = `give the name of a file: for the ${kind} itself, use --${kind}-env NAME`;
  const file = await openUnquoted(path, `the ${role}${ordinal}`, advice);
  const bytes = new Uint8Array(SECRET_FILE_LIMIT + 1);
  try {
    if (!file.stats.isFile() && isSameFile(file.stats, input.stats)) {
      throw new UsageError(`the ${role} and the input cannot come from the same pipe or device`);
    }
    protect.push([role, file.stats]);
    const length = await fill(file.read, bytes);
    return named(`the ${role} ${file.name}`, () => {
      if (length > SECRET_FILE_LIMIT) throw new SecretFault(`is over ${SECRET_FILE_LIMIT} bytes`);
      return parse(bytes.subarray(0, length));
    });
  } finally {
    bytes.fill(0);
    file.close();
  }
}

/** A name that is not set may be the secret itself, and so is not quoted. */
function readVariable(name: string, flag: string): string {
  const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
  if (value === undefined) {
    throw new Error(`the variable of ${flag} is not set: export it, and give its name without "$"`);
  }
  if (value === '') throw new Error(`the variable ${quoted(name)} is empty`);
  return value;
}

async function keyProgram(
  sources: KeySource[],
  { context }: Options,
  setting: Setting,
): Promise<Program> {
  const { isEncrypting } = setting;
  const keys: Uint8Array[] = [];
  try {
    for (const { isVariable, value } of sources) {
      const ordinal = sources.length > 1 ? ` (key ${keys.length + 1} of ${sources.length})` : '';
      if (isVariable) {
        const text = readVariable(value, `--key-env${ordinal}`);
        keys.push(named(`the variable ${quoted(value)}`, () => parseKey(text, isEncrypting)));
      } else {
        const parse = (bytes: Uint8Array) => parseKeyFile(bytes, isEncrypting);
        keys.push(await readSecret('key', value, ordinal, setting, parse));
      }
    }
    if (isEncrypting) return cobblestoneWriter(keys[0], context);
    const ring: HasRingKeys = {
      [RING_KEYS]: () => ({ current: 0, byId: new Map(keys.entries()), checkCurrent() {} }),
    };
    return cobblestoneReader(ring, context);
  } finally {
    wipe(...keys);
  }
}

async function passphraseSource(options: Options, setting: Setting): Promise<PassphraseSource> {
  const { 'passphrase-file': path, 'passphrase-env': variable } = options;
  const { isEncrypting } = setting;
  if (variable !== undefined) return givenPassphrase(readVariable(variable, '--passphrase-env'));
  if (path === undefined) {
    // What was typed twice can be typed again, so it is taken as exactly as bytes are.
    return async () => ({
      ...checkPassphrase(await askPassphrase(isEncrypting)),
      isText: !isEncrypting,
    });
  }
  const line = await readSecret('passphrase', path, '', setting, (bytes) => {
    // Before its comments get the file refused with advice to keep only the key.
    if (isEncrypting) refusePublicKey(bytes);
    return parsePassphraseFile(bytes);
  });
  return givenPassphrase(line);
}

async function passphraseProgram(options: Options, setting: Setting): Promise<Program> {
  const chosen = options['work-factor'] ?? options['max-work-factor'];
  const workFactor = chosen === undefined ? undefined : Number(chosen);
  if (setting.isEncrypting && workFactor && workFactor > MAX_WORK_FACTOR) {
    throw new UsageError(`--work-factor is at most ${MAX_WORK_FACTOR}`);
  }
  const source = await passphraseSource(options, setting);
  return setting.isEncrypting
    ? ageWriter(source, workFactor, options.armor)
    : ageReader(source, workFactor, IS_LENIENT);
}
