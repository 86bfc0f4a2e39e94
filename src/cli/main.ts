#!/usr/bin/env node
// The `fleetcipher` command: its signals, messages and exit status.

import { printable } from '../formats/files/descriptor.js';
import { discardUnfinished } from '../formats/files/temporary.js';
import { parseCommandLine, type Request, UsageError } from './arguments.js';
import { convertFile, info, keygen, print, version } from './commands.js';
import { HELP } from './help.js';
import { ReaderGone, report } from './stdio.js';
import { isGarbled } from './utf8-arguments.js';

const FAILED = 1;
const USAGE = 2;

const COMMANDS: Record<Request['command'], (request: Request) => Promise<void>> = {
  keygen: ({ options }) => keygen(options),
  encrypt: convertFile,
  decrypt: convertFile,
  info,
  help: () => print(HELP),
  version,
};

/** Removes temporary files, and then dies of the signal, so that a calling script stops too. */
function dieOf(signal: NodeJS.Signals): void {
  discardUnfinished();
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

/** What to try next, where the library's message cannot know of the command's options. */
function hint({ code, message }: NodeJS.ErrnoException, request: Request): string {
  const { command, options, input } = request;
  if (code === 'ENOENT' && [input, options.key, options['passphrase-file']].some(isGarbled)) {
    return ' (a name that is not valid UTF-8 cannot be opened: rename the file, or use <)';
  }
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
    if (request.options.output !== undefined) {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']) process.on(signal, dieOf);
    }
    await COMMANDS[request.command](request);
  } catch (thrown) {
    const error = thrown as NodeJS.ErrnoException & { signal?: NodeJS.Signals };
    if (error.signal) return dieOf(error.signal);
    if (thrown instanceof ReaderGone) return;
    if (error instanceof UsageError)
      report(`${printable(error.message)}\nTry "fleetcipher --help".`);
    else report(error.message + (request ? hint(error, request) : ''));
    process.exitCode = error instanceof UsageError ? USAGE : FAILED;
  }
}

// Bun goes on reading a terminal that the prompt has closed, and would wait for one more line.
main().then(() => process.versions.bun && process.exit());
