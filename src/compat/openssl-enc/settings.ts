// The flags of `openssl enc` that decide the key and the cipher. The data records none of them.

import { pbkdf2 as portablePbkdf2 } from '@noble/hashes/pbkdf2.js';
import {
  checkBytes,
  checkFlag,
  checkInteger,
  checkOptions,
  type OptionHint,
} from '../../api/check.js';
import { checkHash } from '../../api/hash/hash.js';
import { bytesToKey, MD5 } from '../../api/kdf/bytes-to-key.js';
import { checkString } from '../../api/text/check.js';
import { copyOf } from '../../base/block.js';
import { EMPTY } from '../../base/bytes.js';
import { wrongValue } from '../../base/errors.js';
import { type Hash, sha1, sha224, sha256, sha384, sha512 } from '../../hash.js';
import { pbkdf2 } from '../../kdf.js';
import { cipherNamed } from './ciphers.js';
import { refusingItsPadding } from './crypto-js.js';
import { SALT_BYTES, type Settings } from './message.js';

export interface SaltedOptions {
  /** As OpenSSL names it: `aes-256-cbc` by default, another size or mode of AES, or `chacha20`. */
  cipher?: string | null;
  /** The flag `-md`. By default `sha256`; OpenSSL before 1.1.0 has `md5`. */
  digest?: string | null;
  /** The flag `-pbkdf2`. */
  pbkdf2?: boolean | null;
  /** The flag `-iter`, which implies `pbkdf2`. By default 10,000. */
  iterations?: number | null;
  /** The bytes given to `-S`, or `null` for `-nosalt`. By default the salt is in the data. */
  salt?: Uint8Array | null;
  /** The flag `-saltlen`, which needs `pbkdf2`. By default 8. */
  saltLength?: number | null;
  /** The flag `-nopad`. */
  disablePadding?: boolean | null;
}

const NAMES = ['cipher', 'digest', 'pbkdf2', 'iterations', 'salt', 'saltLength', 'disablePadding'];
const HINTS: readonly OptionHint[] = [
  { names: ['md'], advice: '"digest"' },
  { names: ['iter'], advice: '"iterations"' },
  { names: ['s', 'nosalt'], advice: '"salt"' },
  { names: ['saltlen'], advice: '"saltLength"' },
  { names: ['nopad'], advice: '"disablePadding"' },
  { names: ['mode', 'padding'], advice: '"cipher" and "disablePadding", or decryptCryptoJS' },
];

const DIGESTS: Record<string, Hash> = { sha1, sha224, sha256, sha384, sha512 };

/** `c` is the number of iterations of PBKDF2, if that is used. */
function derivation(digest: string, c: number | undefined): Settings['derive'] {
  if (digest === 'md5') {
    return c
      ? (password, salt, dkLen) => portablePbkdf2(MD5, password, salt, { c, dkLen })
      : (password, salt, length) => bytesToKey(MD5, password, salt, length);
  }
  if (!Object.keys(DIGESTS).includes(digest)) {
    throw wrongValue('digest', `md5 or ${Object.keys(DIGESTS).join(' or ')}`, 'another name');
  }
  const hash = DIGESTS[digest];
  return c
    ? (password, salt, dkLen) => pbkdf2(hash, password, salt, { c, dkLen })
    : (password, salt, length) => bytesToKey(checkHash(hash).portable, password, salt, length);
}

function iterationsOf(flag: unknown, iterations: unknown): number | undefined {
  if (iterations == null) return checkFlag(flag, 'pbkdf2') ? 10_000 : undefined;
  if (!checkFlag(flag ?? true, 'pbkdf2')) {
    throw wrongValue('iterations', 'nothing, since "pbkdf2" is false', 'a value');
  }
  return checkInteger(iterations, 'iterations', 1, 2 ** 31 - 1);
}

function saltOf(
  { salt, saltLength: stated }: SaltedOptions,
  hasPbkdf2: boolean,
): Pick<Settings, 'salt' | 'saltLength'> {
  if (salt === null) {
    if (stated != null) throw wrongValue('saltLength', 'nothing, since "salt" is null', 'a value');
    return { salt: EMPTY, saltLength: 0 };
  }
  const saltLength = checkInteger(stated ?? SALT_BYTES, 'saltLength', 1, 16);
  if (saltLength !== SALT_BYTES && !hasPbkdf2) {
    throw wrongValue('saltLength', '8, since -saltlen has no effect without "pbkdf2"', saltLength);
  }
  if (salt === undefined) return { salt, saltLength };
  const { length } = checkBytes(salt, 'salt');
  if (length > saltLength && stated == null) {
    throw wrongValue('salt', '8 bytes, or a "saltLength": without -saltlen that was 8', length);
  }
  // As OpenSSL does with -S, cut it or add zeros.
  return { salt: copyOf(salt, 0, saltLength), saltLength };
}

export function checkSettings(given: SaltedOptions | null | undefined): Settings {
  const options = checkOptions(given, NAMES, HINTS);
  const name = checkString(options.cipher ?? 'aes-256-cbc', 'cipher').toLowerCase();
  const digest = checkString(options.digest ?? 'sha256', 'digest')
    .toLowerCase()
    .replace('-', '');
  const iterations = iterationsOf(options.pbkdf2, options.iterations);
  const disablePadding = checkFlag(options.disablePadding, 'disablePadding');
  const cipher = cipherNamed(name, disablePadding);
  const hasKeyOfCryptoJS = digest === 'md5' && !iterations && options.salt === undefined;
  const mayBePadded = hasKeyOfCryptoJS && !disablePadding && /^aes-256-(ctr|cfb|ofb)$/.test(name);
  const derivedOtherwise = iterations ? '"iterations", "saltLength"' : '"pbkdf2"';
  const otherDigest = digest === 'md5' ? '"digest"' : '"digest" (md5 before OpenSSL 1.1.0)';
  return {
    cipher: mayBePadded ? refusingItsPadding(cipher) : cipher,
    derive: derivation(digest, iterations),
    ...saltOf(options, iterations !== undefined),
    lengthOptions: '"cipher" or "saltLength"',
    keyOptions: `"cipher", ${derivedOtherwise}, ${otherDigest} or "disablePadding"`,
  };
}
