// Key files and passphrase files, as editors and shells save them. A file is either read in the
// only way that it can be meant, or refused with the cause. No message quotes any of it.

import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isZeros } from '../base/bytes.js';
import { parseKeyText } from '../formats/key-text.js';

const LINE_END = /\r\n|\r|\n/;
const KEY_LENGTHS = [16, 32];
const KEY_DIGITS = [32, 64];
const FOR_WORDS = 'use --passphrase-file or --passphrase-env, or a key from "fleetcipher keygen"';
const UNMARKED = 'has zero bytes, as UTF-16 does with no byte-order mark: save it as UTF-8';

/** Why a file or a variable was refused, worded to follow its name. */
export class SecretFault extends Error {}

/** The one key in a file, among any blank lines, spaces and `#` comments. */
export function parseKeyFile(bytes: Uint8Array, isEncrypting: boolean): Uint8Array {
  // Leniently, since a comment may be in any code page. The key itself is checked below.
  const lines = legacyHookDecode(bytes)
    .split(LINE_END)
    .map((line, index) => ({ text: line.replace(/#.*/s, '').trim(), number: index + 1 }))
    .filter(({ text }) => text !== '');

  if (lines.length === 0) throw new SecretFault('holds no key');
  if (lines.some(({ text }) => /(?:[!-~]\0){8}/.test(text))) throw new SecretFault(UNMARKED);
  if (lines.some(({ text }) => /[^\P{Cc}\t]|\ufffd/u.test(text))) {
    throw new SecretFault('is not text: a key is written in hex or base64');
  }
  if (/^(AGE-(SECRET-KEY|PLUGIN)-|age1[a-z0-9]{50}|ssh-\S+ |-----BEGIN )/.test(lines[0].text)) {
    throw new SecretFault('holds an age, SSH or PEM key: make a key with "fleetcipher keygen"');
  }
  const texts = lines.map(({ text }) => text);
  if (lines.length > 1 && !isWrappedHex(texts)) {
    const [first, second] = lines.map(({ number }) => number);
    throw new SecretFault(
      `has text on lines ${first} and ${second}: keep one key on one line, and start comments with #`,
    );
  }
  return parseKey(texts.join(''), isEncrypting, ` on line ${lines[0].number}`);
}

/** A key that anyone could guess still opens what was stored under it. */
export function parseKey(text: string, isEncrypting: boolean, place = ''): Uint8Array {
  const parsed = parseKeyText(text, KEY_LENGTHS);
  if (!('key' in parsed)) {
    throw new SecretFault(
      `has ${parsed.found}${place}: ${parsed.isWords ? FOR_WORDS : parsed.advice}`,
    );
  }
  if (isEncrypting && parsed.isWords) {
    parsed.key.fill(0);
    throw new SecretFault(
      `reads as words, and a key gets no protection from guessing: ${FOR_WORDS}`,
    );
  }
  if (isEncrypting && isZeros(parsed.key)) {
    throw new SecretFault('has a key of zeros: make a key with "fleetcipher keygen"');
  }
  return parsed.key;
}

/** One key over lines, as `xxd -p` writes it. A line that is a key by itself may be meant as one. */
function isWrappedHex(lines: string[]): boolean {
  const width = lines[0].length;
  return (
    lines.every((line) => /^[0-9a-f]+$/i.test(line) && !KEY_DIGITS.includes(line.length)) &&
    lines.slice(0, -1).every((line) => line.length === width) &&
    KEY_DIGITS.includes(lines.join('').length)
  );
}

/** The one line in a file, exactly, without its line end. */
export function parsePassphraseFile(bytes: Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new SecretFault('is not valid UTF-8 or UTF-16: save it as UTF-8');
  }
  if (text.includes('\0')) throw new SecretFault(UNMARKED);
  const lines = text.split(LINE_END).filter((line) => line.trim() !== '');
  if (lines.length === 0) throw new SecretFault('is empty');
  if (lines.length > 1) throw new SecretFault('has more than one line: keep only the passphrase');
  if (/[^\P{Cc}\t\r\n]|\ufeff/u.test(text)) {
    throw new SecretFault('has a control character or a second byte-order mark: remove it');
  }
  return lines[0];
}
