// Django's strings, which we read and never write. Each begins with the name of its hasher:
//
//   pbkdf2_sha256$<iterations>$<salt>$<hash>      pbkdf2_sha1$<iterations>$<salt>$<hash>
//   scrypt$<N>$<salt>$<r>$<p>$<hash>
//   argon2<a PHC string>
//   bcrypt$<a bcrypt string>                      bcrypt_sha256$<a bcrypt string>
//
// A salt is text, which is used as it stands. A hash is padded base64.

import { preparePbkdf2, prepareScrypt } from '../../api/kdf/password.js';
import { bytesToHex } from '../../api/text/hex.js';
import { EMPTY, wipedAfter } from '../../base/bytes.js';
import { type Hash, sha1, sha256 } from '../../hash.js';
import { ascii } from '../text.js';
import { readArgon2 } from './argon2.js';
import { readBcrypt } from './bcrypt.js';
import { checkLimit, checkMemory, MOST_LANES } from './costs.js';
import {
  type Attempt,
  bytesIn,
  checkFieldCount,
  derives,
  integerIn,
  malformed,
  type StoredHash,
} from './scheme.js';

const PBKDF2 = "Django's PBKDF2";
const SCRYPT = "Django's scrypt";
const SCRYPT_HASH_BYTES = 64;

/** Ten times the default of Django 5.2. */
const MOST_ITERATIONS = 10_000_000;
/** Of N times r times p. scrypt then passes over 8 GiB, as Argon2 does at its limit. */
const MOST_SCRYPT_WORK = 0x2000000;

/** Gives `undefined` if `hasher` is none of those above. */
export function readDjango(hasher: string, fields: string[]): StoredHash | undefined {
  if (hasher === 'pbkdf2_sha256') return readPbkdf2(sha256, fields);
  if (hasher === 'pbkdf2_sha1') return readPbkdf2(sha1, fields);
  if (hasher === 'scrypt') return readScrypt(fields);
  if (hasher === 'argon2') return withoutSecret(readArgon2(fields));
  if (fields[0] !== '') return undefined;
  if (hasher === 'bcrypt') return readBcrypt(fields.slice(1));
  if (hasher === 'bcrypt_sha256') return afterSha256(readBcrypt(fields.slice(1)));
  return undefined;
}

function readPbkdf2(prf: Hash, fields: string[]): StoredHash {
  checkFieldCount(PBKDF2, fields, 3);
  const c = integerIn(PBKDF2, 'iterations', fields[0]);
  const hash = hashIn(PBKDF2, fields[2], prf.outputLen);

  function verify({ password, signal }: Attempt): Promise<boolean> {
    checkLimit('the number of iterations', c, MOST_ITERATIONS);
    const settings = { c, dkLen: hash.length, signal };
    return derives(preparePbkdf2(prf, password, fields[1], settings), hash);
  }
  return { hash, verify };
}

function readScrypt(fields: string[]): StoredHash {
  checkFieldCount(SCRYPT, fields, 5);
  const N = integerIn(SCRYPT, 'N', fields[0]);
  const r = integerIn(SCRYPT, 'r', fields[2]);
  const p = integerIn(SCRYPT, 'p', fields[3]);
  if (!/^10+$/.test(N.toString(2))) throw malformed(SCRYPT, 'its "N" is not a power of 2');
  const hash = hashIn(SCRYPT, fields[4], SCRYPT_HASH_BYTES);

  function verify({ password, maxMemory, signal }: Attempt): Promise<boolean> {
    checkMemory(128 * r * (N + p + 1), maxMemory);
    checkLimit('p', p, MOST_LANES);
    checkLimit('N times r times p', N * r * p, MOST_SCRYPT_WORK);
    const settings = { N, r, p, dkLen: hash.length, maxmem: maxMemory, signal };
    return derives(prepareScrypt(password, fields[1], settings), hash);
  }
  return { hash, verify };
}

function hashIn(scheme: string, field: string, length: number): Uint8Array {
  const hash = bytesIn(scheme, 'hash', field, length);
  if (hash.length > length) throw malformed(scheme, `its hash has over ${length} bytes`);
  return hash;
}

/** Django takes no pepper, so its rows must verify in a table whose other rows have one. */
function withoutSecret({ hash, verify }: StoredHash): StoredHash {
  return { hash, verify: (attempt) => verify({ ...attempt, secret: EMPTY }) };
}

/** To use all of a long password, this hasher gives bcrypt its SHA-256 in hex. */
function afterSha256({ hash, verify }: StoredHash): StoredHash {
  return {
    hash,
    verify(attempt) {
      const digest = ascii(wipedAfter(sha256(attempt.password), bytesToHex));
      return wipedAfter(digest, (password) => verify({ ...attempt, password }));
    },
  };
}
