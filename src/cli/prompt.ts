// A hidden prompt. It opens the terminal itself, so standard input and output stay free for data.

import { closeSync, openSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';

const CTRL_C = '\x03';
const CTRL_D = '\x04';
const CTRL_U = '\x15';
const CTRL_W = '\x17';
const ERASE = ['\b', '\x7f'];
const ENDING_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGQUIT'];

/** One key press: the escape sequence of an arrow or function key, a line end, or a character. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal sends them
const KEY_PRESS = /\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)|\r\n|./gsu;

/** Asks once, or for a new passphrase twice. */
export async function askPassphrase(isNew: boolean): Promise<string> {
  const [keyboard, screen] = openTerminal();
  // Echo is off before the prompt shows, and stays off between the two prompts.
  keyboard.setRawMode(true).setEncoding('utf8');
  const keys = keyPresses(keyboard);
  // The command's handlers for these signals end the process, and echo must be back by then.
  const restore = (): unknown => keyboard.setRawMode(false);
  const signals = ENDING_SIGNALS.filter((name) => process.listenerCount(name));
  for (const signal of signals) process.prependListener(signal, restore);

  async function ask(prompt: string): Promise<string> {
    writeSync(screen, prompt);
    try {
      return await readLine(keys);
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
    for (const signal of signals) process.off(signal, restore);
    restore();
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
    throw new Error('there is no terminal to ask for the passphrase on: use --passphrase-file');
  }
}

async function* keyPresses(keyboard: ReadStream): AsyncGenerator<string, void> {
  for await (const text of keyboard) yield* (text as string).match(KEY_PRESS) ?? [];
}

/** What Ctrl-C throws: in raw mode, the terminal sends no signal for it. */
class Interruption extends Error {
  readonly signal = 'SIGINT';
}

async function readLine(keys: AsyncGenerator<string, void>): Promise<string> {
  let line = '';
  for (;;) {
    const { value: key } = await keys.next();
    if (key === CTRL_C) throw new Interruption();
    if (!key || (key === CTRL_D && line === '')) throw new Error('no passphrase was entered');
    if (/^[\r\n]/.test(key)) return line;
    if (ERASE.includes(key)) line = line.replace(/.$/su, '');
    else if (key === CTRL_W) line = line.replace(/\S*\s*$/, '');
    else if (key === CTRL_U) line = '';
    else if (key === '\t' || !/^\p{Cc}/u.test(key)) line += key;
  }
}
