// A hidden prompt. It opens the terminal itself, so standard input and output stay free for data.

import { closeSync, openSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';

const ENDING_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGQUIT'];

/** A signal that came at the prompt, or Ctrl-C, for which a terminal in raw mode sends none. */
export class Interruption extends Error {
  readonly signal: NodeJS.Signals;

  constructor(signal: NodeJS.Signals) {
    super(signal);
    this.signal = signal;
  }
}

/** Asks once, or for a new passphrase twice. */
export async function askPassphrase(isNew: boolean): Promise<string> {
  // Only now, for the sake of start-up. Plain `node:readline` has no Backspace if TERM is `dumb`.
  const { createInterface } = await import('node:readline/promises');
  const [keyboard, screen] = openTerminal();
  // With no output it shows nothing. Echo is off from here, and between the two prompts too.
  const editor = createInterface({ input: keyboard, terminal: true, historySize: 0 });
  const lines = editor[Symbol.asyncIterator]();
  let interruption: Interruption | undefined;
  function interrupt(signal: NodeJS.Signals): void {
    interruption = new Interruption(signal);
    editor.close();
  }
  editor.on('SIGINT', () => interrupt('SIGINT'));
  // Echo must be back before the process ends.
  for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);
  // Ctrl-Z would leave the editor paused.
  editor.on('SIGTSTP', () => {});
  // A cursor that cannot be seen stays at the end, so that a stray arrow key scrambles nothing.
  keyboard.on('keypress', () => {
    if (editor.cursor < editor.line.length) editor.write(null, { name: 'end' });
  });

  async function ask(prompt: string): Promise<string> {
    writeSync(screen, prompt);
    try {
      const { done, value } = await lines.next();
      if (done) throw interruption ?? new Error('no passphrase was entered');
      return value;
    } finally {
      writeSync(screen, '\r\n');
    }
  }

  try {
    const passphrase = await ask('Passphrase: ');
    if (passphrase === '') throw new Error('the passphrase is empty');
    if (passphrase.includes('\ufffd')) throw new Error('the terminal did not send valid UTF-8');
    if (isNew && passphrase !== (await ask('Confirm passphrase: '))) {
      throw new Error('the passphrases do not match');
    }
    return passphrase;
  } finally {
    editor.close();
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
    keyboard.destroy();
    closeSync(screen);
  }
}

function openTerminal(): [keyboard: ReadStream, screen: number] {
  const [input, output] =
    process.platform === 'win32' ? ['\\\\.\\CONIN$', '\\\\.\\CONOUT$'] : ['/dev/tty', '/dev/tty'];
  try {
    return [new ReadStream(openSync(input, 'r+')), openSync(output, 'r+')];
  } catch {
    throw new Error(
      'there is no terminal to ask for the passphrase on: use --passphrase-file or --passphrase-env',
    );
  }
}
