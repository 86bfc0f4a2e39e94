// The text of an age v1 header. An scrypt stanza must be the only one, and its body fits one line,
// so every header that a passphrase opens has these four lines:
//
//     age-encryption.org/v1
//     -> scrypt SALT WORK-FACTOR
//     WRAPPED-FILE-KEY
//     --- MAC

import { type CodedError, codedError } from '../../base/errors.js';
import type { Lookahead } from '../io.js';
import { ascii, asciiText, LF } from '../text.js';
import { decodeUnpadded, encodeUnpadded } from './base64.js';
import { VERSION_PREFIX } from './marks.js';

/** The most bytes of a header, and so of a line in it. Ours take 150. */
export const HEADER_LIMIT = 4096;
export const SALT_BYTES = 16;
const BODY_BYTES = 32;
const MAC_BYTES = 32;
const VERSION_LINE = `${VERSION_PREFIX}v1`;

export interface Stanza {
  salt: Uint8Array;
  /** The base-two logarithm of scrypt's N. */
  workFactor: number;
  /** The wrapped file key. */
  body: Uint8Array;
}

/** The header up to and including `---`. Parsing is strict, so a stanza has only this one form. */
export function macInput({ salt, workFactor, body }: Stanza): Uint8Array {
  const stanza = `-> scrypt ${encodeUnpadded(salt)} ${workFactor}\n${encodeUnpadded(body)}`;
  return ascii(`${VERSION_LINE}\n${stanza}\n---`);
}

/** What follows `macInput`. */
export function headerEnd(mac: Uint8Array): Uint8Array {
  return ascii(` ${encodeUnpadded(mac)}\n`);
}

function malformed(fault: string): CodedError {
  return codedError('ERR_FORMAT', `the age header is malformed: ${fault}`);
}

/** `input` must be able to hold `HEADER_LIMIT` bytes. */
export async function readHeader(input: Lookahead): Promise<{ stanza: Stanza; mac: Uint8Array }> {
  await input.ensure(VERSION_PREFIX.length);
  if (input.bytes.length === 0) throw codedError('ERR_TRUNCATED', 'the input is empty');
  if (!VERSION_PREFIX.startsWith(asciiText(input.bytes.subarray(0, VERSION_PREFIX.length)))) {
    const message = 'not an age file: it starts with neither an age header nor its armor';
    throw codedError('ERR_FORMAT', message);
  }

  let room = HEADER_LIMIT;
  async function readLine(): Promise<string> {
    for (let searched = 0; ; searched = input.bytes.length) {
      if (searched >= room) {
        throw codedError('ERR_LIMIT', `the age header is longer than ${HEADER_LIMIT} bytes`);
      }
      if (!(await input.ensure(searched + 1))) {
        throw codedError('ERR_TRUNCATED', 'the input is truncated: it ends within the age header');
      }
      const end = input.bytes.subarray(0, room).indexOf(LF, searched);
      if (end < 0) continue;
      const line = asciiText(input.bytes.subarray(0, end));
      input.skip(end + 1);
      room -= end + 1;
      return line;
    }
  }

  checkVersion(await readLine());
  const { salt, workFactor } = parseArguments(await readLine());
  const body = decodeUnpadded(await readLine(), BODY_BYTES);
  if (!body) throw malformed(`the scrypt stanza's body is not ${BODY_BYTES} bytes in base64`);

  const last = await readLine();
  if (last.startsWith('-> ')) throw malformed('an scrypt stanza must be the only one');
  const mac = last.startsWith('--- ') && decodeUnpadded(last.slice('--- '.length), MAC_BYTES);
  if (!mac) throw malformed('its last line is not "---" and a MAC');
  return { stanza: { salt, workFactor, body }, mac };
}

function checkVersion(line: string): void {
  if (line === VERSION_LINE) return;
  if (line === `${VERSION_LINE}\r`) {
    throw malformed('its line ends are CRLF, so this binary file was converted as if it were text');
  }
  throw codedError('ERR_FORMAT', 'the age file has a version other than v1');
}

function parseArguments(line: string): Omit<Stanza, 'body'> {
  if (!/^->( [!-~]+)+$/.test(line)) throw malformed('its second line does not start a stanza');
  const [, type, ...rest] = line.split(' ');
  if (type !== 'scrypt') {
    const message =
      'the age file was encrypted to a public key, not with a passphrase: ' +
      'open it with age and the matching identity';
    throw codedError('ERR_FORMAT', message);
  }
  if (rest.length !== 2) throw malformed('an scrypt stanza takes a salt and a work factor');
  const salt = decodeUnpadded(rest[0], SALT_BYTES);
  if (!salt) throw malformed(`the salt is not ${SALT_BYTES} bytes in base64`);
  if (!/^[1-9][0-9]*$/.test(rest[1])) throw malformed('the work factor is not a decimal number');
  return { salt, workFactor: Number(rest[1]) };
}
