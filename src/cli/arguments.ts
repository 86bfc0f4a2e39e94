// From the command line to a checked request. People put secrets where their names belong, and logs
// keep what is printed, so no message quotes a word that could be one.

import { parseArgs } from 'node:util';
import { checkDistinct } from '../formats/files/place.js';

/** A mistake in the command line, for which the exit status is 2. */
export class UsageError extends Error {}

export const PROMPT_ADVICE =
  '-p takes no value, and asks on the terminal. A script uses --passphrase-env NAME';

const OPTIONS = {
  key: { type: 'string', short: 'k' },
  'key-env': { type: 'string' },
  passphrase: { type: 'boolean', short: 'p' },
  'passphrase-file': { type: 'string' },
  'passphrase-env': { type: 'string' },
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

const KEYS: Name[] = ['key', 'key-env'];
const SECRETS: Name[] = [...KEYS, 'passphrase', 'passphrase-file', 'passphrase-env'];
const AGE_ONLY: Name[] = ['armor', 'work-factor', 'max-work-factor'];

/** The options that each command takes. */
const COMMANDS = {
  keygen: ['output'],
  encrypt: [...SECRETS, 'context', 'armor', 'work-factor', 'force', 'output'],
  decrypt: [...SECRETS, 'context', 'max-work-factor', 'force', 'output'],
  info: [],
} satisfies Record<string, Name[]>;

/** The path of a key file, or the name of a variable. */
export interface KeySource {
  isVariable: boolean;
  value: string;
}

export interface Request {
  command: keyof typeof COMMANDS | 'help' | 'version';
  options: Options;
  /** Each `-k` and `--key-env`, in their order. */
  keys: KeySource[];
  input?: string;
  /** Whether the input stands straight after -p, and so may be a passphrase. */
  isInputAfterPrompt?: boolean;
}

function flag(name: Name): string {
  const option = OPTIONS[name];
  return 'short' in option ? `-${option.short}` : `--${name}`;
}

export function parseCommandLine(args: string[]): Request {
  const { values: options, positionals, tokens } = parse(args);
  const given = tokens.filter((token) => token.kind === 'option');
  checkValues(given);
  const keys = given
    .filter(({ name }) => KEYS.includes(name))
    .map(({ name, value = '' }) => ({ isVariable: name === 'key-env', value }));
  const afterPrompt = tokens.flatMap((token, i) => {
    const next = tokens[i + 1];
    const isPrompt = token.kind === 'option' && token.name === 'passphrase';
    return isPrompt && next?.kind === 'positional' ? [next.value] : [];
  });

  const [word, ...files] = positionals;
  if (options.help || word === 'help') return { command: 'help', options, keys };
  if (options.version) return { command: 'version', options, keys };
  if (word === undefined || !Object.hasOwn(COMMANDS, word)) {
    if (afterPrompt.includes(word)) throw new UsageError(PROMPT_ADVICE);
    const fault = word === undefined ? 'no command given' : `unknown command "${word}"`;
    throw new UsageError(`${fault}: expected keygen, encrypt, decrypt or info`);
  }

  const command = word as keyof typeof COMMANDS;
  const allowed: Name[] = COMMANDS[command];
  for (const { name } of given) {
    if (!allowed.includes(name)) throw new UsageError(`${command} does not take ${flag(name)}`);
  }
  const isInputAfterPrompt = files.some((file) => afterPrompt.includes(file));
  if (command === 'encrypt' || command === 'decrypt') {
    checkSecrets(command, options, keys.length);
    if (files.length > 1) {
      const advice = isInputAfterPrompt ? `, and ${PROMPT_ADVICE}` : '';
      throw new UsageError(`${command} takes one input: -o names the output${advice}`);
    }
    if (files[0] === '') throw new UsageError('the name of the input is empty');
  } else if (files.length > 0) {
    throw new UsageError(`${command} takes no input file`);
  }

  // Decryption takes any context, since a file may have been made with it.
  const names = ['key', 'passphrase-file', 'output', command === 'encrypt' && 'context'];
  try {
    checkDistinct(files[0] ?? '', 'the name of the input');
    for (const { name, value = '' } of given) {
      if (names.includes(name)) checkDistinct(value, `the value of ${flag(name)}`);
    }
  } catch (error) {
    throw new UsageError(`${(error as Error).message}, or for a file the shell's < or >`);
  }
  return { command, options, keys, input: files[0], isInputAfterPrompt };
}

function parse(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true, tokens: true });
  } catch (error) {
    // Node's message would quote what was taken for an option.
    const isAtPrompt = (arg: string, i: number) =>
      /^(-p.|--passphrase=)/.test(arg) ||
      (/^(-p|--passphrase)$/.test(arg) && isUnknown(args[i + 1]));
    if (args.some(isAtPrompt)) throw new UsageError(PROMPT_ADVICE);
    const [sentence] = (error as Error).message.split(/\.\s/);
    throw new UsageError(sentence[0].toLowerCase() + sentence.slice(1));
  }
}

/** Whether `arg` looks like an option, and is none. */
function isUnknown(arg = ''): boolean {
  const { tokens } = parseArgs({ args: [arg], options: OPTIONS, strict: false, tokens: true });
  return tokens.some((token) => token.kind === 'option' && !Object.hasOwn(OPTIONS, token.name));
}

function checkValues(given: { name: Name; rawName: string; value?: string }[]): void {
  const seen = new Set<Name>();
  for (const { name, rawName, value } of given) {
    if (value === undefined) continue;
    if (seen.has(name) && !KEYS.includes(name)) throw new UsageError(`${rawName} is given twice`);
    seen.add(name);
    if (value === '' && name !== 'context')
      throw new UsageError(`the value of ${rawName} is empty`);
    if (name.endsWith('work-factor') && !/^[1-9]\d?$/.test(value)) {
      throw new UsageError(`${rawName} takes a power of two's exponent, such as 18`);
    }
  }
}

function checkSecrets(command: string, options: Options, keyCount: number): void {
  const given = SECRETS.filter((name) => options[name] !== undefined);
  if (given.length > 1 && !given.every((name) => KEYS.includes(name))) {
    throw new UsageError(`give only one of ${given.map(flag).join(' and ')}`);
  }
  if (command === 'encrypt' && keyCount > 1) {
    throw new UsageError('encrypt takes one key: a file opens only with the key that made it');
  }
  if (command === 'encrypt' && given.length === 0) {
    throw new UsageError(`encrypt needs ${SECRETS.map(flag).join(' or ')}`);
  }
  const misplaced = AGE_ONLY.find((name) => options[name] !== undefined);
  if (keyCount > 0 && misplaced) {
    throw new UsageError(`${flag(misplaced)} needs a passphrase: only age files have it`);
  }
  if (keyCount === 0 && options.context !== undefined) {
    throw new UsageError('--context needs -k or --key-env: age files have no context');
  }
}
