// The keys of a ring, as an application's configuration gives them. An error names a key by its id,
// and says nothing of its content but the length.

import { checkBytes } from '../../api/check.js';
import { base64ToBytes } from '../../api/text/base64.js';
import { hexToBytes } from '../../api/text/hex.js';
import { isBytes, wipe } from '../../base/bytes.js';
import { wrongType, wrongValue } from '../../base/errors.js';

const KEY_BYTES = 32;
const MOST_ID = 0xffffffff;
/** Room for any white space that may surround a key. */
const MOST_KEY_CHARACTERS = 1024;
const A_KEY = `${KEY_BYTES} bytes, or them as hex or base64`;

export interface Keys {
  /** Copies, which the ring wipes. */
  readonly byId: ReadonlyMap<number, Uint8Array>;
  readonly current: number;
  /** Those that also open messages without a prefix. */
  readonly unprefixed: readonly Uint8Array[];
}

export function readKeys(given: unknown, current: unknown, unprefixed: unknown): Keys {
  const byId = new Map<number, Uint8Array>();
  try {
    for (const [name, value] of entriesOf(given)) {
      const id = idFrom(name);
      byId.set(id, keyFrom(value, `keys[${id}]`));
    }
    const [firstId] = byId.keys();
    if (unprefixed != null && !Array.isArray(unprefixed)) {
      throw wrongType('unprefixed', 'an array of ids', unprefixed);
    }
    return {
      byId,
      current: byId.size === 1 && current == null ? firstId : checkId(current, 'current', byId),
      unprefixed: Array.from(
        unprefixed ?? [],
        (id, i) => byId.get(checkId(id, `unprefixed[${i}]`, byId)) as Uint8Array,
      ),
    };
  } catch (error) {
    wipe(...byId.values());
    throw error;
  }
}

function entriesOf(given: unknown): [string, unknown][] {
  // In an array the ids would be positions, which change when a key is retired.
  if (typeof given !== 'object' || given === null || Symbol.iterator in given) {
    throw wrongType('keys', 'an object such as { 1: key }', given);
  }
  const entries = Object.entries(given);
  if (entries.length === 0) throw wrongValue('keys', 'at least one key', 'none');
  return entries;
}

function idFrom(name: string): number {
  if (/^(0|[1-9]\d{0,9})$/.test(name) && Number(name) <= MOST_ID) return Number(name);
  // The name is not shown, since it may be a key in the wrong place.
  throw wrongValue('keys', `ids that are integers from 0 to ${MOST_ID}`, 'another name');
}

function checkId(value: unknown, name: string, byId: Keys['byId']): number {
  if (typeof value === 'number' && byId.has(value)) return value;
  const expected = `the id of a key (${[...byId.keys()].join(' or ')})`;
  if (typeof value !== 'number') throw wrongType(name, `a number, ${expected}`, value);
  throw wrongValue(name, expected, value);
}

function keyFrom(value: unknown, name: string): Uint8Array {
  if (typeof value === 'string') return keyFromText(value, name);
  if (value === undefined) {
    const error = wrongType(name, A_KEY, value);
    error.message += ': the key is missing. Is its environment variable set?';
    throw error;
  }
  if (!isBytes(value)) throw wrongType(name, A_KEY, value);
  const { length } = checkBytes(value, name);
  if (length === KEY_BYTES) return new Uint8Array(value);
  const advice = length > KEY_BYTES ? '. If they are hex or base64, pass them as a string' : '';
  throw wrongValue(name, A_KEY, `${length} bytes${advice}`);
}

/** Hex has 64 digits and base64 has 43, so the length alone tells them apart. */
function keyFromText(given: string, name: string): Uint8Array {
  if (given.length > MOST_KEY_CHARACTERS)
    throw wrongValue(name, A_KEY, `${given.length} characters`);
  const text = given.trim();
  const key = decoded(text, text.length === 2 * KEY_BYTES ? hexToBytes : base64ToBytes);
  if (key?.length === KEY_BYTES) return key;
  key?.fill(0);
  throw wrongValue(name, A_KEY, faultOf(text));
}

/** The decoders' own errors would give the place of a character. */
function decoded(text: string, decode: (text: string) => Uint8Array): Uint8Array | undefined {
  try {
    return decode(text);
  } catch {
    return undefined;
  }
}

function faultOf(text: string): string {
  if (text === '') return 'an empty string: the key is missing. Is its environment variable set?';
  if (/^["'`\u2018\u201c]/.test(text)) return 'text in quotation marks: remove them';
  if (/^0x[\da-f]{64}$/i.test(text)) return 'hex behind "0x": remove that';
  if (/\\[rn]$/.test(text)) return 'text that ends in a backslash and a letter: remove them';
  return (
    `${text.length} characters that are neither 64 digits of hex nor 43 of base64. ` +
    'A passphrase is not a key: generateKey() makes one'
  );
}
