// age v1 files with an scrypt recipient: https://c2sp.org/age
//
//     file = header || nonce || chunks
//     wrap key = scrypt(N = 2^work factor, r = 8, p = 1, "age-encryption.org/v1/scrypt" || salt)
//     stanza body = ChaCha20-Poly1305(wrap key, zero nonce, file key)
//     header MAC = HMAC-SHA-256(HKDF-SHA-256(file key, no salt, "header"), header)
//     payload key = HKDF-SHA-256(file key, nonce, "payload")

import { poly1305Scheme } from '../../api/arx/poly1305-aead.js';
import { checkFlag, checkInteger } from '../../api/check.js';
import { randomBytes } from '../../api/random.js';
import { EMPTY, equal, joinBytes, wipe } from '../../base/bytes.js';
import { type CodedError, codedError, overLimit } from '../../base/errors.js';
import type { Signal } from '../../base/signal.js';
import { chacha20poly1305 } from '../../chacha.js';
import { CHACHA_POLY1305 } from '../../engine/kernels/chacha.js';
import { hmac, sha256 } from '../../hash.js';
import { hkdf, scryptAsync } from '../../kdf.js';
import { chunks } from '../chunker.js';
import { type Program, Reader, type Steps } from '../machine.js';
import { finalChunkMissing, type Payload } from '../payload.js';
import { ascii, bytesOf } from '../text.js';
import { withoutArmor } from './armor/detect.js';
import { armorWriter } from './armor/writer.js';
import { headerEnd, macInput, readHeader, SALT_BYTES, type Stanza } from './header.js';
import { checkNewPassphrase, type Passphrase, type PassphraseSource } from './passphrase.js';
import { Secrets } from './secrets.js';
import { misspelling } from './spelling.js';

/** scrypt takes 2^(work factor) KiB of memory: 256 MiB by default. */
const DEFAULT_WORK_FACTOR = 18;
/** The most that is written, and by default the most that is read, so all that is written opens. */
export const MAX_WORK_FACTOR = 20;
/** How far a reader can raise its maximum: the KDF has less than 4 GiB. */
const WORK_FACTOR_CEILING = 21;

const FILE_KEY_BYTES = 16;
const FILE_NONCE_BYTES = 16;
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const CHUNK_BYTES = 65536;

function checkWorkFactor(value: unknown): number {
  if (Number.isInteger(value) && (value as number) > MAX_WORK_FACTOR) {
    throw overLimit('workFactor', MAX_WORK_FACTOR, value as number, RangeError);
  }
  return checkInteger(value, 'workFactor', 1, MAX_WORK_FACTOR);
}

function checkMaxWorkFactor(value: unknown): number {
  return Math.min(checkInteger(value, 'maxWorkFactor', 1), WORK_FACTOR_CEILING);
}

/** Asks for the passphrase, waits for `use` to make a secret with it, and wipes it. */
function* withPassphrase(
  source: PassphraseSource,
  secrets: Secrets,
  use: (passphrase: Passphrase, signal: Signal) => Promise<Uint8Array>,
): Steps<Uint8Array> {
  let secret = EMPTY;
  yield {
    kind: 'derivation',
    async run(signal) {
      const passphrase = await source();
      try {
        secret = secrets.keep(await use(passphrase, signal));
      } finally {
        wipe(passphrase.bytes);
      }
    },
  };
  return secret;
}

function deriveWrapKey(
  passphrase: Uint8Array,
  { salt, workFactor }: Omit<Stanza, 'body'>,
  signal: Signal,
): Promise<Uint8Array> {
  const labelled = joinBytes([ascii('age-encryption.org/v1/scrypt'), salt]);
  const N = 2 ** workFactor;
  // The work factor has been checked, so the KDF's own limit only needs to be out of the way.
  const maxmem = 1024 * (N + 16);
  return scryptAsync(passphrase, labelled, { N, r: 8, p: 1, dkLen: KEY_BYTES, maxmem, signal });
}

function wrap(wrapKey: Uint8Array, fileKey: Uint8Array): Uint8Array {
  return chacha20poly1305(wrapKey, new Uint8Array(NONCE_BYTES)).encrypt(fileKey);
}

/** The file key, if the passphrase is the right one. */
async function unwrap(
  passphrase: Uint8Array,
  stanza: Stanza,
  signal: Signal,
): Promise<Uint8Array | undefined> {
  const wrapKey = await deriveWrapKey(passphrase, stanza, signal);
  try {
    return chacha20poly1305(wrapKey, new Uint8Array(NONCE_BYTES)).decrypt(stanza.body);
  } catch (error) {
    if ((error as CodedError).code === 'ERR_AUTHENTICATION') return undefined;
    throw error;
  } finally {
    wipe(wrapKey);
  }
}

/** The exact passphrase comes first, since a file may have been made under any at all. */
async function findFileKey(
  { bytes, isText }: Passphrase,
  stanza: Stanza,
  signal: Signal,
): Promise<Uint8Array> {
  let fileKey = await unwrap(bytes, stanza, signal);
  if (fileKey) return fileKey;

  const slip = misspelling(bytes);
  const clean = bytesOf(isText && slip ? slip.clean : '', 'passphrase');
  try {
    if (clean.length > 0 && !equal(clean, bytes)) fileKey = await unwrap(clean, stanza, signal);
  } finally {
    wipe(clean);
  }
  if (fileKey) return fileKey;

  const message = 'the passphrase does not match, or the header is damaged';
  // Bytes that are not UTF-8 were never typed.
  const isHinted = !isText && slip && !slip.clean.includes('\ufffd');
  const hint = isHinted ? `. As text, the passphrase has ${slip.cause}: try it as a string` : '';
  throw codedError('ERR_AUTHENTICATION', message + hint);
}

function headerMac(fileKey: Uint8Array, stanza: Stanza): Uint8Array {
  const key = hkdf(sha256, fileKey, EMPTY, ascii('header'), KEY_BYTES);
  const mac = hmac(sha256, key, macInput(stanza));
  wipe(key);
  return mac;
}

function headerBytes(stanza: Stanza, mac: Uint8Array): Uint8Array {
  return joinBytes([macInput(stanza), headerEnd(mac)]);
}

/** A chunk's nonce is an 11-byte counter, and then 1 for the final chunk or 0 for any other. */
function payloadFor(fileKey: Uint8Array, nonce: Uint8Array, header: Uint8Array): Payload {
  const cipher = {
    scheme: poly1305Scheme(CHACHA_POLY1305, NONCE_BYTES),
    key: hkdf(sha256, fileKey, nonce, ascii('payload'), KEY_BYTES),
    nonce: new Uint8Array(NONCE_BYTES),
    counterEnd: NONCE_BYTES - 1,
    chunkLength: CHUNK_BYTES,
  };
  return {
    cipher,
    finalCipher: { ...cipher, nonce: new Uint8Array(NONCE_BYTES).fill(1, cipher.counterEnd) },
    start: header.length + nonce.length,
    // The format has room for more. This many keeps every offset exact in a JavaScript number.
    maxChunks: 2 ** 36,
  };
}

export function ageWriter(
  source: PassphraseSource,
  chosenWorkFactor: unknown,
  armor: unknown,
): Program {
  const { held } = source;
  const secrets = new Secrets(held?.bytes);
  const workFactor = secrets.orWipe(() => checkWorkFactor(chosenWorkFactor ?? DEFAULT_WORK_FACTOR));
  const encoder = secrets.orWipe(() => checkFlag(armor, 'armor')) ? armorWriter() : undefined;
  if (held) secrets.orWipe(() => checkNewPassphrase(held));

  function* steps(input: Reader): Steps {
    const salt = randomBytes(SALT_BYTES);
    const wrapKey = yield* withPassphrase(source, secrets, (passphrase, signal) => {
      if (!held) checkNewPassphrase(passphrase);
      return deriveWrapKey(passphrase.bytes, { salt, workFactor }, signal);
    });
    const fileKey = secrets.keep(randomBytes(FILE_KEY_BYTES));
    const stanza = { salt, workFactor, body: wrap(wrapKey, fileKey) };
    const header = headerBytes(stanza, headerMac(fileKey, stanza));
    const nonce = randomBytes(FILE_NONCE_BYTES);
    const payload = payloadFor(fileKey, nonce, header);
    secrets.keep(payload.cipher.key);
    wipe(wrapKey, fileKey);

    yield { kind: 'literal', bytes: joinBytes([header, nonce]) };
    yield* chunks(input, payload, true);
  }
  return { encoder, steps, wipe: secrets.wipe };
}

export function ageReader(
  source: PassphraseSource,
  maxWorkFactor: unknown,
  lenient: unknown,
): Program {
  const secrets = new Secrets(source.held?.bytes);
  const limit = secrets.orWipe(() => checkMaxWorkFactor(maxWorkFactor ?? MAX_WORK_FACTOR));
  const isLenient = secrets.orWipe(() => checkFlag(lenient, 'lenient'));

  function* steps(file: Reader): Steps {
    const binary = yield* withoutArmor(file, isLenient);
    const input = new Reader(() => binary.next());
    const { stanza, mac } = yield* readHeader(input);
    if (stanza.workFactor > limit) {
      const stated = stanza.workFactor < 1e6 ? stanza.workFactor : 'a million or more';
      const message = `the file's work factor is ${stated}, over the maximum of ${limit}`;
      throw codedError('ERR_LIMIT', message);
    }
    const nonce = yield* input.take(FILE_NONCE_BYTES);
    if (nonce.length < FILE_NONCE_BYTES) throw finalChunkMissing();

    const fileKey = yield* withPassphrase(source, secrets, (passphrase, signal) =>
      findFileKey(passphrase, stanza, signal),
    );
    if (!equal(headerMac(fileKey, stanza), mac)) {
      throw codedError('ERR_AUTHENTICATION', 'the header is damaged: bad MAC');
    }
    const payload = payloadFor(fileKey, nonce, headerBytes(stanza, mac));
    secrets.keep(payload.cipher.key);
    wipe(fileKey);

    yield* chunks(input, { ...payload, endFault: () => binary.endFault?.() }, false);
  }
  return { steps, wipe: secrets.wipe };
}
