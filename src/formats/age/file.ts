// age v1 files with an scrypt recipient: https://c2sp.org/age
//
//     file = header || nonce || chunks
//     wrap key = scrypt(N = 2^work factor, r = 8, p = 1, "age-encryption.org/v1/scrypt" || salt)
//     stanza body = ChaCha20-Poly1305(wrap key, zero nonce, file key)
//     header MAC = HMAC-SHA-256(HKDF-SHA-256(file key, no salt, "header"), header)
//     payload key = HKDF-SHA-256(file key, nonce, "payload")

import { poly1305Scheme } from '../../api/arx/poly1305-aead.js';
import { checkFlag, checkInteger } from '../../api/check.js';
import { concatBytes } from '../../api/noble/arrays.js';
import { randomBytes } from '../../api/random.js';
import { EMPTY, equal, wipe } from '../../base/bytes.js';
import { type CodedError, codedError, overLimit, wrongValue } from '../../base/errors.js';
import { chacha20poly1305 } from '../../chacha.js';
import { CHACHA_POLY1305 } from '../../engine/kernels/chacha.js';
import { hmac, sha256 } from '../../hash.js';
import { hkdf, scryptAsync } from '../../kdf.js';
import { type Conversion, fill, Lookahead, type Sink } from '../io.js';
import { finalChunkMissing, type Payload } from '../payload.js';
import { openPayload, sealPayload } from '../pipeline.js';
import { ascii, bytesOf } from '../text.js';
import { withArmor, withoutArmor } from './armor.js';
import {
  HEADER_LIMIT,
  headerEnd,
  macInput,
  readHeader,
  SALT_BYTES,
  type Stanza,
} from './header.js';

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

/** Gives a passphrase, which is wiped after use. It is not called for a file that cannot open. */
export interface PassphraseSource {
  (): Promise<Uint8Array>;
  /** Wipes a passphrase that is held before it is asked for. */
  wipe?(): void;
}

/** A copy of the passphrase's bytes. */
export function checkPassphrase(passphrase: unknown): Uint8Array {
  const bytes = bytesOf(passphrase, 'passphrase');
  if (bytes.length === 0) throw wrongValue('passphrase', 'at least one character', 'none');
  return bytes;
}

/** Copies the passphrase at once. */
export function givenPassphrase(passphrase: unknown): PassphraseSource {
  const bytes = checkPassphrase(passphrase);
  return Object.assign(async () => bytes, { wipe: () => wipe(bytes) });
}

function checkWorkFactor(value: unknown): number {
  if (Number.isInteger(value) && (value as number) > MAX_WORK_FACTOR) {
    throw overLimit('workFactor', MAX_WORK_FACTOR, value as number, RangeError);
  }
  return checkInteger(value, 'workFactor', 1, MAX_WORK_FACTOR);
}

async function deriveWrapKey(
  source: PassphraseSource,
  { salt, workFactor }: Omit<Stanza, 'body'>,
  signal: AbortSignal | undefined,
): Promise<Uint8Array> {
  const passphrase = await source();
  const labelled = concatBytes(ascii('age-encryption.org/v1/scrypt'), salt);
  const N = 2 ** workFactor;
  // The work factor has been checked, so the KDF's own limit only needs to be out of the way.
  const options = { N, r: 8, p: 1, dkLen: KEY_BYTES, maxmem: 1024 * (N + 16), signal };
  try {
    return await scryptAsync(passphrase, labelled, options);
  } finally {
    wipe(passphrase);
  }
}

function wrap(wrapKey: Uint8Array, fileKey: Uint8Array): Uint8Array {
  try {
    return chacha20poly1305(wrapKey, new Uint8Array(NONCE_BYTES)).encrypt(fileKey);
  } finally {
    wipe(wrapKey);
  }
}

function unwrap(wrapKey: Uint8Array, body: Uint8Array): Uint8Array {
  try {
    return chacha20poly1305(wrapKey, new Uint8Array(NONCE_BYTES)).decrypt(body);
  } catch (error) {
    if ((error as CodedError).code !== 'ERR_AUTHENTICATION') throw error;
    const message = 'the passphrase does not match, or the header is damaged';
    throw codedError('ERR_AUTHENTICATION', message);
  } finally {
    wipe(wrapKey);
  }
}

function headerMac(fileKey: Uint8Array, stanza: Stanza): Uint8Array {
  const key = hkdf(sha256, fileKey, EMPTY, ascii('header'), KEY_BYTES);
  const mac = hmac(sha256, key, macInput(stanza));
  wipe(key);
  return mac;
}

function headerBytes(stanza: Stanza, mac: Uint8Array): Uint8Array {
  return concatBytes(macInput(stanza), headerEnd(mac));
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

export function ageEncryption(
  passphrase: PassphraseSource,
  chosenWorkFactor: unknown,
  armor: unknown,
): Conversion {
  const workFactor = checkWorkFactor(chosenWorkFactor ?? DEFAULT_WORK_FACTOR);
  const isArmored = checkFlag(armor, 'armor');

  return async (source, sink, signal) => {
    const salt = randomBytes(SALT_BYTES);
    const wrapKey = await deriveWrapKey(passphrase, { salt, workFactor }, signal);
    const fileKey = randomBytes(FILE_KEY_BYTES);
    const stanza = { salt, workFactor, body: wrap(wrapKey, fileKey) };
    const header = headerBytes(stanza, headerMac(fileKey, stanza));
    const nonce = randomBytes(FILE_NONCE_BYTES);
    const payload = payloadFor(fileKey, nonce, header);
    wipe(fileKey);

    async function write(binary: Sink): Promise<void> {
      await binary(concatBytes(header, nonce));
      await sealPayload(payload, source, binary);
    }
    try {
      await (isArmored ? withArmor(sink, write) : write(sink));
    } finally {
      wipe(payload.cipher.key);
    }
  };
}

export function ageDecryption(passphrase: PassphraseSource, maxWorkFactor: unknown): Conversion {
  const allowed = checkInteger(maxWorkFactor ?? MAX_WORK_FACTOR, 'maxWorkFactor', 1);
  const limit = Math.min(allowed, WORK_FACTOR_CEILING);

  const convert: Conversion = async (source, sink, signal) => {
    const input = new Lookahead(await withoutArmor(source), HEADER_LIMIT);
    const { stanza, mac } = await readHeader(input);
    if (stanza.workFactor > limit) {
      const message = `the file's work factor is ${stanza.workFactor}, over the maximum of ${limit}`;
      throw codedError('ERR_LIMIT', message);
    }
    const nonce = new Uint8Array(FILE_NONCE_BYTES);
    if ((await fill(input.read, nonce)) < nonce.length) throw finalChunkMissing();

    const fileKey = unwrap(await deriveWrapKey(passphrase, stanza, signal), stanza.body);
    const payload = payloadFor(fileKey, nonce, headerBytes(stanza, mac));
    const isAuthentic = equal(headerMac(fileKey, stanza), mac);
    wipe(fileKey);
    try {
      if (!isAuthentic) throw codedError('ERR_AUTHENTICATION', 'the header is damaged: bad MAC');
      await openPayload(payload, input.read, sink);
    } finally {
      wipe(payload.cipher.key);
    }
  };
  return (...args) => convert(...args).finally(passphrase.wipe);
}
