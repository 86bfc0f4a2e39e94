#!/usr/bin/env node
// The `fleetcipher` command: its signals, messages and exit status.

import { printable } from '../formats/files/descriptor.js';
import { parseCommandLine, type Request, UsageError } from './arguments.js';
import { convertFile, info, keygen, print, version } from './commands.js';
import { HELP } from './help.js';
import { Interruption } from './prompt.js';
import { ReaderGone } from './stdio.js';

const FAILED = 1;
const USAGE = 2;
/** What a shell reports for a filter that died of SIGPIPE, which Node ignores. */
const BROKEN_PIPE = 141;

const COMMANDS: Record<Request['command'], (request: Request) => Promise<void>> = {
  keygen: ({ options }) => keygen(options),
  encrypt: convertFile,
  decrypt: convertFile,
  info,
  help: () => print(HELP),
  version,
};

function report(message: string): void {
  process.stderr.write(`fleetcipher: ${message}\n`);
}

/** What to try next, where the library's message cannot know of the command's options. */
function hint({ code, message }: NodeJS.ErrnoException, { command }: Request): string {
  if (code === 'ERR_INPUT_CHANGED') return ' (cat FILE | fleetcipher encrypt ...)';
  if (code === 'EEXIST') {
    return command === 'keygen' ? ' (a key file is never replaced)' : ' (-f replaces it)';
  }
  if (message.startsWith('not an age file')) {
    return ' (a file made with a key needs -k KEYFILE)';
  }
  if (message.includes('is an age file')) return ' (leave out -k)';
  return message.includes('work factor is') ? ' (see --max-work-factor)' : '';
}

async function main(): Promise<void> {
  let request: Request | undefined;
  try {
    request = parseCommandLine(process.argv.slice(2));
    await COMMANDS[request.command](request);
  } catch (thrown) {
    const error = thrown as NodeJS.ErrnoException;
    if (thrown instanceof Interruption) {
      // Dying of the signal makes a calling script stop too.
      process.exitCode = FAILED;
      process.kill(process.pid, thrown.signal);
    } else if (thrown instanceof ReaderGone) {
      process.exitCode = BROKEN_PIPE;
    } else if (thrown instanceof UsageError) {
      report(`${printable(error.message)}\nTry "fleetcipher --help".`);
      process.exitCode = USAGE;
    } else {
      report(error.message + (request ? hint(error, request) : ''));
      process.exitCode = FAILED;
    }
  }
}

// Bun goes on reading a terminal that the prompt has closed, and would wait for one more line.
main().then(() => process.versions.bun && process.exit());
