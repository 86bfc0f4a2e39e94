// From the command line to a checked request.

import { parseArgs } from 'node:util';
import { isGarbled } from './utf8-arguments.js';

/** A mistake in the command line, for which the exit status is 2. */
export class UsageError extends Error {}

const OPTIONS = {
  key: { type: 'string', short: 'k' },
  passphrase: { type: 'boolean', short: 'p' },
  'passphrase-file': { type: 'string' },
  context: { type: 'string' },
  armor: { type: 'boolean', short: 'a' },
  'work-factor': { type: 'string' },
  'max-work-factor': { type: 'string' },
  force: { type: 'boolean', short: 'f' },
  output: { type: 'string', short: 'o' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'V' },
} as const;

type Name = keyof typeof OPTIONS;
export type Options = {
  [N in Name]?: (typeof OPTIONS)[N]['type'] extends 'string' ? string : boolean;
};

const SECRETS: Name[] = ['key', 'passphrase', 'passphrase-file'];
const AGE_ONLY: Name[] = ['armor', 'work-factor', 'max-work-factor'];

/** The options that each command takes. */
const COMMANDS = {
  keygen: ['output'],
  encrypt: [...SECRETS, 'context', 'armor', 'work-factor', 'force', 'output'],
  decrypt: [...SECRETS, 'context', 'max-work-factor', 'force', 'output'],
  info: [],
} satisfies Record<string, Name[]>;

export interface Request {
  command: keyof typeof COMMANDS | 'help' | 'version';
  options: Options;
  input?: string;
}

function flag(name: Name): string {
  const option = OPTIONS[name];
  return 'short' in option ? `-${option.short}` : `--${name}`;
}

export function parseCommandLine(args: string[]): Request {
  const { options, words } = split(args);
  const [word, ...files] = words;
  if (options.help || word === 'help') return { command: 'help', options };
  if (options.version) return { command: 'version', options };
  if (word === undefined || !Object.hasOwn(COMMANDS, word)) {
    const fault = word === undefined ? 'no command given' : `unknown command "${word}"`;
    throw new UsageError(`${fault}: expected keygen, encrypt, decrypt or info`);
  }

  const command = word as keyof typeof COMMANDS;
  const allowed: Name[] = COMMANDS[command];
  for (const name of Object.keys(options) as Name[]) {
    if (!allowed.includes(name)) throw new UsageError(`${command} does not take ${flag(name)}`);
  }
  if (command === 'encrypt' || command === 'decrypt') {
    checkSecrets(command, options);
    if (files.length > 1) throw new UsageError(`${command} takes one input: -o names the output`);
    if (files[0] === '') throw new UsageError('the name of the input is empty');
  } else if (files.length > 0) {
    throw new UsageError(`${command} takes no input file`);
  }
  // Decryption takes any context, since files have been made with such ones.
  const written: ('output' | 'context')[] =
    command === 'encrypt' ? ['output', 'context'] : ['output'];
  const garbled = written.find((name) => isGarbled(options[name]));
  if (garbled) {
    throw new UsageError(
      `the value of ${flag(garbled)} is not valid UTF-8, so it cannot be told from others like it`,
    );
  }
  return { command, options, input: files[0] };
}

function split(args: string[]): { options: Options; words: string[] } {
  const { values, positionals, tokens } = parse(args);
  const seen = new Set<string>();
  for (const token of tokens) {
    if (token.kind !== 'option' || token.value === undefined) continue;
    // Taking the last of two keys would lose data for someone who expects both to work.
    if (seen.has(token.name)) throw new UsageError(`${token.rawName} is given twice`);
    seen.add(token.name);
    if (token.value === '' && token.name !== 'context') {
      throw new UsageError(`the value of ${token.rawName} is empty`);
    }
    if (token.name.endsWith('work-factor') && !/^[1-9]\d?$/.test(token.value)) {
      throw new UsageError(`${token.rawName} takes a power of two's exponent, such as 18`);
    }
  }
  return { options: values, words: positionals };
}

function parse(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true, tokens: true });
  } catch (error) {
    const [sentence] = (error as Error).message.split(/\.\s/);
    throw new UsageError(sentence[0].toLowerCase() + sentence.slice(1));
  }
}

function checkSecrets(command: string, options: Options): void {
  const given = SECRETS.filter((name) => options[name] !== undefined);
  if (given.length > 1) throw new UsageError(`give only one of ${given.map(flag).join(' and ')}`);
  if (given.length === 0 && command === 'encrypt') {
    throw new UsageError('encrypt needs -k KEYFILE, -p or --passphrase-file FILE');
  }
  const misplaced = AGE_ONLY.find((name) => options[name] !== undefined);
  if (options.key !== undefined && misplaced) {
    throw new UsageError(`${flag(misplaced)} needs a passphrase: only age files have it`);
  }
  if (options.key === undefined && options.context !== undefined) {
    throw new UsageError('--context needs -k: age files have no context');
  }
}
