// The ciphers of `openssl enc`, by their names.

import { cbc, cfb, cfb8, ctr, ecb, ofb } from '../../aes.js';
import type { Bytes } from '../../api/types.js';
import { BLOCK_BYTES } from '../../base/block.js';
import { wrongValue } from '../../base/errors.js';
import { chachaStream } from '../../chacha.js';
import { type IncrementalCipher, unverifiedDecryptor } from '../../incremental.js';

/** A cipher with its key. */
export interface Body {
  update(data: Uint8Array): Bytes;
  final(): Bytes;
  destroy(): void;
}

export interface Cipher {
  readonly keyLength: number;
  /** The ciphertext is a multiple of this many bytes. */
  readonly unit: number;
  /** If so, the ciphertext is not empty. */
  readonly isPadded: boolean;
  /** `iv` has 16 bytes, which ECB does not use. */
  begin(key: Uint8Array, iv: Uint8Array): Body;
}

const AES_MODES: Record<string, IncrementalCipher> = { cbc, ecb, ctr, cfb, cfb8, ofb };
const AES_NAME = /^aes(?:(128|192|256)|-(128|192|256)-(cbc|ecb|ctr|cfb8?|ofb))$/;

/** The IV is a 64-bit block counter and a nonce, since OpenSSL's 32-bit counter carries. */
const CHACHA20: Cipher = {
  keyLength: 32,
  unit: 1,
  isPadded: false,
  begin(key, iv) {
    const stream = chachaStream(key, iv.subarray(8));
    stream.seek(64n * new DataView(iv.buffer, iv.byteOffset).getBigUint64(0, true));
    return { update: stream.xor, final: () => new Uint8Array(0), destroy: stream.destroy };
  },
};

/** OpenSSL pads only ECB and CBC, so `disablePadding` changes no other cipher. */
export function cipherNamed(name: string, disablePadding: boolean): Cipher {
  if (name === 'chacha20') return CHACHA20;
  const match = AES_NAME.exec(name);
  if (!match) {
    const expected = 'aes-{128,192,256}-{cbc,ecb,ctr,cfb,cfb8,ofb} or chacha20';
    throw wrongValue('cipher', expected, 'another name');
  }
  const [, aliasBits, bits = aliasBits, mode = 'cbc'] = match;
  const takesBlocks = mode === 'ecb' || mode === 'cbc';
  const options = takesBlocks ? { disablePadding } : null;
  return {
    keyLength: Number(bits) / 8,
    unit: takesBlocks ? BLOCK_BYTES : 1,
    isPadded: takesBlocks && !disablePadding,
    begin: (key, iv) =>
      unverifiedDecryptor(AES_MODES[mode], key, mode === 'ecb' ? null : iv, options),
  };
}
