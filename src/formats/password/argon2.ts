// Argon2 in the PHC string format:
//
//   $argon2id$v=19$m=65536,t=3,p=4$<salt>$<hash>
//
// The salt and the hash are unpadded base64. We write just that. We also read what others write: no
// version (which means 16), the parameters in another order, `data=`, `keyid=`, and padded base64.

import { prepareArgon2 } from '../../api/kdf/password.js';
import { bytesToBase64 } from '../../api/text/base64.js';
import { codedError } from '../../base/errors.js';
import type { Argon2Name } from '../../engine/kernels/kdf.js';
import { type Costs, checkCosts } from './costs.js';
import {
  type Attempt,
  bytesIn,
  checkFieldCount,
  derives,
  integerIn,
  malformed,
  type StoredHash,
} from './scheme.js';

export const SALT_BYTES = 16;
export const HASH_BYTES = 32;

const ARGON2 = 'an Argon2';
const LEAST_SALT_BYTES = 8;
/** The 80 bits below which the format advises against verifying. */
const LEAST_HASH_BYTES = 10;
/** What older releases of argon2-cffi and Django write. */
const OLD_HASH_BYTES = 16;

export function formatArgon2({ m, t, p }: Costs, salt: Uint8Array, hash: Uint8Array): string {
  return `$argon2id$v=19$m=${m},t=${t},p=${p}$${unpadded(salt)}$${unpadded(hash)}`;
}

function unpadded(bytes: Uint8Array): string {
  return bytesToBase64(bytes).slice(0, Math.ceil((bytes.length * 4) / 3));
}

/** `fields` begin with the variant's name. */
export function readArgon2([variant, ...fields]: string[]): StoredHash {
  const name = variantIn(variant);
  const version = fields[0]?.startsWith('v=') ? versionIn(fields.shift()) : 16;
  checkFieldCount(ARGON2, fields, 3);
  const parameters = parametersIn(fields[0]);
  const [m, t, p] = ['m', 't', 'p'].map((cost) => integerIn(ARGON2, cost, parameters.get(cost)));
  if (m < 8 * p) throw malformed(ARGON2, 'its "m" is less than 8 times its "p"');
  const personalization = bytesIn(ARGON2, 'data', parameters.get('data') ?? '', 0);
  const salt = bytesIn(ARGON2, 'salt', fields[1], LEAST_SALT_BYTES);
  const hash = bytesIn(ARGON2, 'hash', fields[2], LEAST_HASH_BYTES);

  function verify({ password, secret, maxMemory, signal }: Attempt): Promise<boolean> {
    checkCosts({ m, t, p }, maxMemory);
    if (parameters.has('keyid') && secret.length === 0) {
      throw codedError('ERR_FORMAT', '"stored" names a secret key in "keyid": pass it as "secret"');
    }
    const settings = { version, m, t, p, personalization, key: secret, maxmem: maxMemory, signal };
    return verifyUncut(hash, (dkLen) =>
      derives(prepareArgon2(name, password, salt, { ...settings, dkLen }), hash),
    );
  }

  const isLongEnough = salt.length >= SALT_BYTES && hash.length >= HASH_BYTES;
  const isOurs = name === 'argon2id' && version === 19 && isLongEnough;
  return { hash, costs: isOurs ? { m, t, p } : undefined, verify };
}

/**
 * A hash may have any length, so one that a column has cut can look whole, and would refuse its own
 * password. Where the length is unusual, a failed attempt is therefore made again at the usual one.
 */
async function verifyUncut(
  { length }: Uint8Array,
  matchesAt: (length: number) => Promise<boolean>,
): Promise<boolean> {
  if (await matchesAt(length)) return true;
  if (length < HASH_BYTES && length !== OLD_HASH_BYTES && (await matchesAt(HASH_BYTES))) {
    throw malformed(ARGON2, `its hash was cut short, to ${length} of ${HASH_BYTES} bytes`);
  }
  return false;
}

function variantIn(field: string | undefined): Argon2Name {
  if (field === 'argon2id' || field === 'argon2i' || field === 'argon2d') return field;
  throw malformed(ARGON2, 'its variant is none of argon2id, argon2i and argon2d');
}

function versionIn(field: string | undefined): number {
  if (field === 'v=19') return 19;
  if (field === 'v=16') return 16;
  throw malformed(ARGON2, 'its version is neither 16 nor 19');
}

function parametersIn(field: string): Map<string, string> {
  const values = new Map<string, string>();
  for (const parameter of field.split(',')) {
    const [, name, value] = /^(m|t|p|data|keyid)=(.*)$/.exec(parameter) ?? [];
    if (!name || values.has(name)) throw malformed(ARGON2, 'a parameter is unknown or repeated');
    values.set(name, value);
  }
  return values;
}
