// The keys of a ring, as an application's configuration gives them. An error names a key by its id,
// and says nothing of its content but the length.

import { checkBytes } from '../../api/check.js';
import { isBytes, isZeros } from '../../base/bytes.js';
import { type CodedError, codedError, wrongType, wrongValue } from '../../base/errors.js';
import { base64Key, MOST_CHARACTERS, parseKeyText } from '../key-text.js';

export const KEY_BYTES = 32;
const MOST_ID = 0xffffffff;
const MOST_LISTED_IDS = 8;
const A_KEY = `${KEY_BYTES} bytes, or them as hex or base64`;
const MISSING = 'the key is missing. Is its environment variable set?';

export interface Keys {
  /** Copies, which the ring wipes. */
  readonly byId: ReadonlyMap<number, Uint8Array>;
  readonly current: number;
  /** Those that also open messages without a prefix. */
  readonly unprefixed: readonly Uint8Array[];
  /** Why the current key must not encrypt, if it must not. */
  readonly flaw: string | undefined;
}

/** A key with a flaw still opens what was stored under it. */
interface GivenKey {
  key: Uint8Array;
  flaw?: string;
}

export function readKeys(given: unknown, chosen: unknown, unprefixed: unknown): Keys {
  const byId = new Map<number, Uint8Array>();
  const flaws = new Map<number, string | undefined>();
  try {
    for (const [name, value] of entriesOf(given)) {
      const id = idFrom(name);
      const { key, flaw } = keyFrom(value, `keys[${id}]`);
      byId.set(id, key);
      flaws.set(id, isZeros(key) ? 'is only zeros: it was wiped, or never filled' : flaw);
    }
    const [firstId] = byId.keys();
    const current = byId.size === 1 && chosen == null ? firstId : checkId(chosen, 'current', byId);
    return { byId, current, unprefixed: keysWithIds(unprefixed, byId), flaw: flaws.get(current) };
  } catch (error) {
    wipeKeys({ byId });
    throw error;
  }
}

export function wipeKeys({ byId }: Pick<Keys, 'byId'>): void {
  for (const key of byId.values()) key.fill(0);
}

/** The current key, unless it must not encrypt. */
export function writingKey({ byId, current, flaw }: Keys): Uint8Array {
  if (flaw === undefined) return byId.get(current) as Uint8Array;
  const advice = 'Keep it to open old data, and make a key from generateKey() "current"';
  const message = `"keys[${current}]" cannot encrypt, since it ${flaw}. ${advice}`;
  throw codedError('ERR_INVALID_ARGUMENT', message, RangeError);
}

export function currentFirst({ byId, current }: Keys): Uint8Array[] {
  const key = byId.get(current) as Uint8Array;
  return [key, ...[...byId.values()].filter((other) => other !== key)];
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

function keysWithIds(ids: unknown, byId: Keys['byId']): Uint8Array[] {
  if (ids != null && !Array.isArray(ids)) throw wrongType('unprefixed', 'an array of ids', ids);
  return Array.from(
    ids ?? [],
    (id, i) => byId.get(checkId(id, `unprefixed[${i}]`, byId)) as Uint8Array,
  );
}

function checkId(value: unknown, name: string, byId: Keys['byId']): number {
  if (typeof value === 'number' && byId.has(value)) return value;
  const expected =
    byId.size > MOST_LISTED_IDS
      ? `the id of one of the ${byId.size} keys`
      : `the id of a key (${[...byId.keys()].join(' or ')})`;
  if (typeof value !== 'number') throw wrongType(name, `a number, ${expected}`, value);
  throw wrongValue(name, expected, value);
}

function keyFrom(value: unknown, name: string): GivenKey {
  if (typeof value === 'string') return keyFromText(value, name);
  if (value === undefined) throw withAdvice(wrongType(name, A_KEY, value), MISSING);
  if (!isBytes(value)) throw wrongType(name, A_KEY, value);
  const { length } = checkBytes(value, name);
  if (length === KEY_BYTES) return { key: new Uint8Array(value) };
  const advice = length > KEY_BYTES ? '. If they are hex or base64, pass them as a string' : '';
  throw wrongValue(name, A_KEY, `${length} bytes${advice}`);
}

function keyFromText(text: string, name: string): GivenKey {
  const parsed = parseKeyText(text, [KEY_BYTES]);
  const words = parsed.isWords ? 'reads as words, which can be guessed' : undefined;
  if ('key' in parsed) return { key: parsed.key, flaw: words };
  if (text.length > MOST_CHARACTERS) throw wrongValue(name, 'a key', parsed.found);
  // Data may be stored under base64 with spaces in it, or with both alphabets.
  const key = base64Key(text, [KEY_BYTES]);
  if (key) return { key, flaw: words ?? `has ${parsed.found}` };
  const advice = parsed.isWords ? `${parsed.advice}. generateKey() makes one` : parsed.advice;
  throw withAdvice(wrongValue(name, 'a key', parsed.found), text.trim() ? advice : MISSING);
}

function withAdvice(error: CodedError, advice: string): CodedError {
  error.message += `: ${advice}`;
  return error;
}
