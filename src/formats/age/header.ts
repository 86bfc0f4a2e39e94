// The text of an age v1 header. An scrypt stanza must be the only one, and its body fits one line,
// so every header that a passphrase opens has these four lines:
//
//     age-encryption.org/v1
//     -> scrypt SALT WORK-FACTOR
//     WRAPPED-FILE-KEY
//     --- MAC

import { type CodedError, codedError } from '../../base/errors.js';
import type { Reader, Steps } from '../machine.js';
import { ascii, asciiText, LF } from '../text.js';
import { decodeUnpadded, encodeUnpadded } from './base64.js';
import { notAge, POWERSHELL_ADVICE, VERSION_PREFIX } from './marks.js';

/** The most bytes of a header, and so of a line in it. Ours take 150. */
const HEADER_LIMIT = 4096;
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

export function* readHeader(input: Reader): Steps<{ stanza: Stanza; mac: Uint8Array }> {
  const start = asciiText(yield* input.peek(VERSION_PREFIX.length));
  if (start === '') throw codedError('ERR_TRUNCATED', 'the input is empty');
  if (!VERSION_PREFIX.startsWith(start)) throw notAge();

  let room = HEADER_LIMIT;
  function* readLine(): Steps<string> {
    for (let line = ''; room > 0; ) {
      const piece = yield* input.next();
      if (!piece) {
        throw codedError('ERR_TRUNCATED', 'the input is truncated: it ends within the age header');
      }
      const length = piece.subarray(0, room).indexOf(LF) + 1 || Math.min(piece.length, room);
      line += asciiText(piece.subarray(0, length));
      input.unread(piece.subarray(length));
      room -= length;
      if (line.endsWith('\n')) return line.slice(0, -1);
    }
    throw codedError('ERR_LIMIT', `the age header is longer than ${HEADER_LIMIT} bytes`);
  }

  checkVersion(yield* readLine());
  const { salt, workFactor } = parseArguments(yield* readLine());
  const body = decodeUnpadded(yield* readLine(), BODY_BYTES);
  if (!body) throw malformed(`the scrypt stanza's body is not ${BODY_BYTES} bytes in base64`);

  const last = yield* readLine();
  if (last.startsWith('-> ')) throw malformed('an scrypt stanza must be the only one');
  const mac = last.startsWith('--- ') && decodeUnpadded(last.slice('--- '.length), MAC_BYTES);
  if (!mac) throw malformed('its last line is not "---" and a MAC');
  return { stanza: { salt, workFactor, body }, mac };
}

function checkVersion(line: string): void {
  if (line === VERSION_LINE) return;
  if (line === `${VERSION_LINE}\r`) {
    const fault = 'its line ends are CRLF, so this binary file was converted as if it were text';
    throw malformed(`${fault}, as PowerShell's ">" does. ${POWERSHELL_ADVICE}`);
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
