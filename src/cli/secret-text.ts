// Key files and passphrase files, as editors and shells save them. A file is either read in the
// only way that it can be meant, or refused with the cause. No message quotes any of it.

import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readsAsWords } from './words.js';

const LINE_END = /\r\n|\r|\n/;
const KEY_DIGITS = [32, 64];
const KEY_FORMS = 'a key is 32 or 64 hex digits, or 16 or 32 bytes in base64';
const FOR_WORDS = 'use --passphrase-file, or a key from "fleetcipher keygen"';

/** A setting's name: short, or in words. So it cannot be a key, and a message can quote it. */
const NAME = /[A-Za-z][\w.]{0,15}|[A-Z_]+|[a-z_]+|[A-Z\d]+(?:_[A-Z\d]+)+|[a-z]+(?:[A-Z][a-z]{2,})+/;

/** What comes before a key in a program or its settings: `KEY=`, `{"key": `, `base64:`, `b'`. */
const PREFIX = RegExp(
  String.raw`^(?:(?:(?:export|set|const) +|\$(?:env:)?|\{ *)?["']?(?:${NAME.source})["']? *[=:] *` +
    String.raw`(?:["']?base64:)?(?=b?["']?[\w+/-]{22})|b["'])`,
);

/** Why a file was refused, worded to follow its name. */
export class SecretFault extends Error {}

/**
 * Key files are promised to open as UTF-16 with no byte-order mark too, which no decoder looks for.
 * They start with an ASCII character, so its zero byte shows the order.
 */
function unmarkedEncoding([first, second]: Uint8Array): string {
  return first === 0 ? 'utf-16be' : second === 0 ? 'utf-16le' : 'utf-8';
}

/**
 * The one key in a file, among any blank lines, spaces and `#` comments. `onDoubt` is told, in words
 * that follow the file's name, if it does not look random.
 */
export function parseKeyFile(bytes: Uint8Array, onDoubt?: (doubt: string) => void): Uint8Array {
  // Leniently, since a comment may be in any code page. The key itself is checked below.
  const lines = legacyHookDecode(bytes, unmarkedEncoding(bytes))
    .split(LINE_END)
    .map((line, index) => ({ text: line.replace(/#.*/s, '').trim(), number: index + 1 }))
    .filter(({ text }) => text !== '');

  if (lines.length === 0) throw new SecretFault('holds no key');
  if (lines.some(({ text }) => /[^\P{Cc}\t]|\ufffd/u.test(text))) {
    throw new SecretFault(`is not text: ${KEY_FORMS}`);
  }
  if (
    /^(AGE-|age1[a-z0-9]{50}|ssh-\S+ |-----BEGIN)/.test(lines[0].text) &&
    !isBase64Key(lines[0].text)
  ) {
    throw new SecretFault('holds an age, SSH or PEM key: make a key with "fleetcipher keygen"');
  }
  const texts = lines.map(({ text }) => text);
  if (lines.length > 1 && !isWrappedHex(texts)) {
    const [first, second] = lines.map(({ number }) => number);
    throw new SecretFault(
      `has text on lines ${first} and ${second}: keep one key on one line, and start comments with #`,
    );
  }
  const text = texts.join('');
  const key = parseKey(text, `on line ${lines[0].number}`);
  if (isBase64Key(text) && readsAsWords(text)) {
    onDoubt?.(`reads as words, and a key gets no protection from guessing: ${FOR_WORDS}`);
  }
  return key;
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

function isBase64Key(text: string): boolean {
  return /^([\w+/-]{22}(==)?|[\w+/-]{43}=?)$/.test(text);
}

function parseKey(text: string, place: string): Uint8Array {
  // Hex comes first, so that hex with digits missing is never taken for base64.
  // Dashes are base64 too, so they part only single bytes, as .NET writes them.
  const groups = text.replace(/^0x/i, '').split(/^\w\w(-\w\w)+$/.test(text) ? '-' : /[\s:]+/);
  if (groups.every((group) => /^[0-9a-f]+$/i.test(group))) {
    const digits = groups.join('');
    if (groups.length > 1 && groups.some((group) => group.length >= KEY_DIGITS[0])) {
      throw new SecretFault(`has more than one key or word ${place}`);
    }
    if (!KEY_DIGITS.includes(digits.length)) {
      throw new SecretFault(`has ${digits.length} hex digits ${place}: ${KEY_FORMS}`);
    }
    return Buffer.from(digits, 'hex');
  }

  const prefix = PREFIX.exec(text)?.[0];
  if (prefix) {
    throw new SecretFault(
      `has the prefix "${prefix}" ${place}: keep only the key, in hex or base64`,
    );
  }
  if (!isBase64Key(text) && readsAsWords(text)) {
    throw new SecretFault(`has words ${place}, not a key: ${FOR_WORDS}`);
  }
  if (/\s/.test(text)) throw new SecretFault(`has more than one key or word ${place}`);
  if (/^["']/.test(text)) throw new SecretFault(`has quotation marks ${place}: remove them`);
  if (!isBase64Key(text)) {
    const fault = /^[\w+/-]+=*$/.test(text)
      ? `${text.length} characters ${place}, not all of them hex digits`
      : `a character ${place} that is neither hex nor base64`;
    throw new SecretFault(`has ${fault}: ${KEY_FORMS}`);
  }
  // Node's decoder takes both alphabets and drops stray bits, so the text must also come back.
  const key = Buffer.from(text, 'base64');
  const unpadded = text.replace(/=+$/, '');
  if (![key.toString('base64').replace(/=+$/, ''), key.toString('base64url')].includes(unpadded)) {
    throw new SecretFault(`has base64 ${place} that is not canonical, so it may be mistyped`);
  }
  return key;
}

/** The one line in a file, exactly, without its line end. */
export function parsePassphraseFile(bytes: Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new SecretFault('is not valid UTF-8 or UTF-16: save it as UTF-8');
  }
  if (text.includes('\0')) {
    throw new SecretFault(
      'has zero bytes, as UTF-16 does with no byte-order mark: save it as UTF-8',
    );
  }
  const lines = text.split(LINE_END).filter((line) => line.trim() !== '');
  if (lines.length === 0) throw new SecretFault('is empty');
  if (lines.length > 1) throw new SecretFault('has more than one line: keep only the passphrase');
  if (/[^\P{Cc}\t\r\n]|\ufeff/u.test(text)) {
    throw new SecretFault('has a control character or a second byte-order mark: remove it');
  }
  return lines[0];
}
