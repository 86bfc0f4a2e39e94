// Key files and passphrase files, as editors and shells save them. A file is either read in the
// only way that it can be meant, or refused with the cause. No message quotes any of it.

const LINE_END = /\r\n|\r|\n/;
const KEY_BYTES = [16, 32];
const KEY_FORMS = 'a key is 32 or 64 hex digits, or 16 or 32 bytes in base64';

/** Why a file was refused, worded to follow its name. */
export class SecretFault extends Error {}

function byteOrderMark(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return undefined;
}

/** UTF-16 text starts with an ASCII character if it is a key file, so a zero byte gives it away. */
function keyEncoding(bytes: Uint8Array): string {
  return (
    byteOrderMark(bytes) ?? (bytes[0] === 0 ? 'utf-16be' : bytes[1] === 0 ? 'utf-16le' : 'utf-8')
  );
}

/** The one key in a file, among any blank lines, spaces and `#` comments. */
export function parseKeyFile(bytes: Uint8Array): Uint8Array {
  // Leniently, since a comment may be in any code page. The key itself is checked below.
  const lines = new TextDecoder(keyEncoding(bytes))
    .decode(bytes)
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
  if (lines.length > 1) {
    const [first, second] = lines.map(({ number }) => number);
    throw new SecretFault(
      `has text on lines ${first} and ${second}: keep one key on one line, and start comments with #`,
    );
  }
  return parseKey(lines[0].text, `on line ${lines[0].number}`);
}

function isBase64Key(text: string): boolean {
  return /^([\w+/-]{22}(==)?|[\w+/-]{43}=?)$/.test(text);
}

function parseKey(text: string, place: string): Uint8Array {
  // Hex comes first, so that hex with digits missing is never taken for base64.
  const groups = text.replace(/^0x/i, '').split(/[\s:]+/);
  if (groups.every((group) => /^[0-9a-f]+$/i.test(group))) {
    const digits = groups.join('');
    if (groups.length > 1 && groups.some((group) => group.length >= 2 * KEY_BYTES[0])) {
      throw new SecretFault(`has more than one key or word ${place}`);
    }
    if (!KEY_BYTES.includes(digits.length / 2)) {
      throw new SecretFault(`has ${digits.length} hex digits ${place}: ${KEY_FORMS}`);
    }
    return Buffer.from(digits, 'hex');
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
    text = new TextDecoder(byteOrderMark(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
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
