// The flags of `openssl enc` that decide the key and the cipher. The data records none of them.

import { pbkdf2 as portablePbkdf2 } from '@noble/hashes/pbkdf2.js';
import { cbc, cfb, cfb8, ctr, ecb, ofb } from '../../aes.js';
import { checkFlag, checkInteger, checkOptions } from '../../api/check.js';
import { checkHash } from '../../api/hash/hash.js';
import { bytesToKey, MD5 } from '../../api/kdf/bytes-to-key.js';
import { checkString } from '../../api/text/check.js';
import type { Bytes } from '../../api/types.js';
import { wrongValue } from '../../base/errors.js';
import { chachaStream } from '../../chacha.js';
import { type Hash, sha1, sha224, sha256, sha384, sha512 } from '../../hash.js';
import { type IncrementalCipher, unverifiedDecryptor } from '../../incremental.js';
import { pbkdf2 } from '../../kdf.js';

export interface SaltedOptions {
  /** As OpenSSL names it: `aes-256-cbc` by default, another size or mode of AES, or `chacha20`. */
  cipher?: string | null;
  /** The flag `-md`. By default `sha256`; OpenSSL before 1.1.0 and crypto-js have `md5`. */
  digest?: string | null;
  /** The flag `-pbkdf2`. */
  pbkdf2?: boolean | null;
  /** The flag `-iter`, which implies `pbkdf2`. By default 10,000. */
  iterations?: number | null;
}

/** A cipher with its key. */
export interface Body {
  update(data: Uint8Array): Bytes;
  final(): Bytes;
  destroy(): void;
}

export interface Settings {
  /** The ciphertext is a multiple of this, and if it is padded not empty. */
  readonly unit: number;
  begin(password: Uint8Array, salt: Uint8Array): Body;
}

interface Cipher {
  readonly keyLength: number;
  readonly ivLength: number;
  readonly unit: number;
  begin(key: Uint8Array, iv: Uint8Array): Body;
}

type Derive = (password: Uint8Array, salt: Uint8Array, length: number) => Uint8Array;

const AES_MODES: Record<string, IncrementalCipher> = { cbc, ecb, ctr, cfb, cfb8, ofb };
const AES_NAME = /^aes(?:(128|192|256)|-(128|192|256)-(cbc|ecb|ctr|cfb8?|ofb))$/;
const DIGESTS: Record<string, Hash> = { sha1, sha224, sha256, sha384, sha512 };

/** The IV is a 64-bit block counter and a nonce, since OpenSSL's 32-bit counter carries. */
const CHACHA20: Cipher = {
  keyLength: 32,
  ivLength: 16,
  unit: 1,
  begin(key, iv) {
    const stream = chachaStream(key, iv.subarray(8));
    stream.seek(64n * new DataView(iv.buffer, iv.byteOffset).getBigUint64(0, true));
    return { update: stream.xor, final: () => new Uint8Array(0), destroy: stream.destroy };
  },
};

function cipherNamed(name: string): Cipher {
  if (name === 'chacha20') return CHACHA20;
  const match = AES_NAME.exec(name);
  if (!match) {
    const expected = 'aes-{128,192,256}-{cbc,ecb,ctr,cfb,cfb8,ofb} or chacha20';
    throw wrongValue('cipher', expected, 'another name');
  }
  const [, aliasBits, bits = aliasBits, mode = 'cbc'] = match;
  return {
    keyLength: Number(bits) / 8,
    ivLength: mode === 'ecb' ? 0 : 16,
    unit: mode === 'ecb' || mode === 'cbc' ? 16 : 1,
    begin: (key, iv) => unverifiedDecryptor(AES_MODES[mode], key, iv.length > 0 ? iv : null),
  };
}

/** `c` is the number of iterations of PBKDF2, if that is used. */
function derivation(digest: string, c: number | undefined): Derive {
  const name = digest.replace('-', '');
  if (name === 'md5') {
    return c
      ? (password, salt, dkLen) => portablePbkdf2(MD5, password, salt, { c, dkLen })
      : (password, salt, length) => bytesToKey(MD5, password, salt, length);
  }
  if (!Object.keys(DIGESTS).includes(name)) {
    throw wrongValue('digest', `md5 or ${Object.keys(DIGESTS).join(' or ')}`, 'another name');
  }
  const hash = DIGESTS[name];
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

export function checkSettings(given: SaltedOptions | null | undefined): Settings {
  const options = checkOptions(given, ['cipher', 'digest', 'pbkdf2', 'iterations']);
  const cipher = cipherNamed(checkString(options.cipher ?? 'aes-256-cbc', 'cipher').toLowerCase());
  const digest = checkString(options.digest ?? 'sha256', 'digest').toLowerCase();
  const derive = derivation(digest, iterationsOf(options.pbkdf2, options.iterations));
  const { keyLength, ivLength, unit } = cipher;
  return {
    unit,
    begin(password, salt) {
      const derived = derive(password, salt, keyLength + ivLength);
      try {
        return cipher.begin(derived.subarray(0, keyLength), derived.subarray(keyLength));
      } finally {
        derived.fill(0);
      }
    },
  };
}
