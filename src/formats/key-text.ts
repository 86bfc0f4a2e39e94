// One key as text, in hex or base64, for keyrings and the command. Text is either read in the only
// way that it can be meant, or refused with the cause. No message quotes any part of a key.
//
// Plain hex and base64 are read with no branch on a digit. Only other text meets a regular expression.

import { base64ToBytes } from '../api/text/base64.js';
import { hexToBytes } from '../api/text/hex.js';
import { readsAsWords, within } from './words.js';

/** A setting's name: short, or in words. So it cannot be a key, and a message can quote it. */
const NAME = String.raw`[A-Za-z][\w.]{0,15}|[A-Z_]+|[a-z_]+|[A-Z\d]+(?:_[A-Z\d]+)+|[a-z]+(?:[A-Z][a-z]{2,})+`;

/** What comes before a key in a program or its settings: `KEY=`, `{"key": `, `base64:`, `b'`. */
const PREFIX =
  String.raw`^(?:(?:(?:export|set|const) +|\$(?:env:)?|\{ *)?["']?(?:${NAME})["']? *[=:] *` +
  String.raw`(?:["']?base64:)?(?=b?["']?[\w+/-]{22})|b["'])`;

/** Longer text is refused unread. */
export const MOST_CHARACTERS = 1024;

export interface TextKey {
  /** New bytes, which the caller wipes. */
  key: Uint8Array;
  /** Whether the text reads as words. Such a key may decrypt, but must not encrypt. */
  isWords: boolean;
}

/** What stands in the place of a key. */
export interface KeyFault {
  /** Worded to follow "has" or "got": `31 hex digits`. */
  found: string;
  /** What to do about it, or what a key looks like. */
  advice: string;
  /** Whether the text reads as words, so that the caller can say where a passphrase belongs. */
  isWords: boolean;
}

/** The key in `given`, of one of `lengths` in bytes. White space around it is ignored. */
export function parseKeyText(given: string, lengths: readonly number[]): TextKey | KeyFault {
  if (given.length > MOST_CHARACTERS) return fault(`${given.length} characters`, formsOf(lengths));
  const text = given.trim();
  return plainKey(text, lengths) ?? groupedHex(text, lengths) ?? faultIn(text, lengths);
}

function plainKey(text: string, lengths: readonly number[]): TextKey | undefined {
  let [isHex, isStandard, isUrlSafe] = [1, 1, 1];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const digit = within(code, '0', '9');
    const common = digit | within(code | 32, 'a', 'z') | within(code, '=');
    isHex &= digit | within(code | 32, 'a', 'f');
    isStandard &= common | within(code, '+') | within(code, '/');
    isUrlSafe &= common | within(code, '-') | within(code, '_');
  }
  // Hex with digits missing is never taken for base64.
  if (isHex) {
    return lengths.includes(text.length / 2)
      ? { key: hexToBytes(text), isWords: false }
      : undefined;
  }
  const key = isStandard | isUrlSafe ? base64Key(text, lengths) : undefined;
  return key && { key, isWords: readsAsWords(text.slice(0, base64Digits(key.length))) };
}

const base64Digits = (length: number): number => Math.ceil((4 * length) / 3);

/** The bytes of `text`, if `base64ToBytes` takes it and they have one of `lengths`. */
export function base64Key(text: string, lengths: readonly number[]): Uint8Array | undefined {
  let bytes: Uint8Array;
  try {
    bytes = base64ToBytes(text);
  } catch {
    return undefined;
  }
  if (lengths.includes(bytes.length)) return bytes;
  bytes.fill(0);
  return undefined;
}

/** Behind `0x`, or in groups. Dashes are base64 too, so they part only single bytes, as in .NET. */
function groupedHex(text: string, lengths: readonly number[]): TextKey | KeyFault | undefined {
  const groups = text.replace(/^0x/i, '').split(/^\w\w(-\w\w)+$/.test(text) ? '-' : /[\s:]+/);
  if (!groups.every((group) => /^[0-9a-f]+$/i.test(group))) return undefined;
  if (groups.length > 1 && groups.some((group) => group.length >= 32)) {
    return fault('more than one key or word', formsOf(lengths));
  }
  const digits = groups.join('');
  return plainKey(digits, lengths) ?? fault(`${digits.length} hex digits`, formsOf(lengths));
}

function faultIn(text: string, lengths: readonly number[]): KeyFault {
  const forms = formsOf(lengths);
  if (text === '') return fault('no key', forms);
  const prefix = RegExp(PREFIX).exec(text)?.[0];
  if (prefix) return fault(`the prefix "${prefix}"`, 'keep only the key, in hex or base64');
  if (readsAsWords(text)) return { ...fault('words', 'a passphrase is not a key'), isWords: true };
  if (/\s/.test(text)) return fault('more than one key or word', forms);
  if (/^["'`\u2018\u201c]/.test(text)) return fault('quotation marks', 'remove them');
  if (/\\[rn]$/.test(text)) return fault('a backslash and a letter at its end', 'remove them');
  const digits = /^([\w+/-]+)=*$/.exec(text)?.[1];
  if (!digits) return fault('a character that is neither hex nor base64', forms);
  return lengths.map(base64Digits).includes(digits.length)
    ? fault('base64 that is not canonical', 'it may be mistyped')
    : fault(`${text.length} characters, not all of them hex digits`, forms);
}

function fault(found: string, advice: string): KeyFault {
  return { found, advice, isWords: false };
}

function formsOf(lengths: readonly number[]): string {
  const digitCounts = lengths.map((length) => 2 * length);
  return `a key is ${digitCounts.join(' or ')} hex digits, or ${lengths.join(' or ')} bytes in base64`;
}
