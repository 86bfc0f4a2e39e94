// crypto-js under a password. It writes OpenSSL's format with AES-256 and MD5, but pads in every
// mode, and has a counter of its own.

import { checkOptions } from '../../api/check.js';
import { bytesToKey, MD5 } from '../../api/kdf/bytes-to-key.js';
import { checkString } from '../../api/text/check.js';
import type { Bytes } from '../../api/types.js';
import { BLOCK_BYTES, copyOf } from '../../base/block.js';
import { equal, joinBytes, wipe, wipedAfter } from '../../base/bytes.js';
import { codedError, wrongValue } from '../../base/errors.js';
import { paddingLength } from '../../modes/padded.js';
import { type Cipher, cipherNamed } from './ciphers.js';
import { decryptWhole } from './decryptor.js';
import { readJsonForm } from './json.js';
import { badDecrypt, SALT_BYTES, type Settings } from './message.js';

export interface CryptoJSOptions {
  /** `CryptoJS.mode`. By default `cbc`. */
  mode?: 'cbc' | 'ecb' | 'ctr' | 'cfb' | 'ofb' | null;
  /** `CryptoJS.pad`. By default `pkcs7`, in every mode. */
  padding?: 'pkcs7' | 'zero' | 'none' | null;
}

/** The first of `names` is the default. */
function checkName(value: unknown, option: string, names: readonly string[]): string {
  const name = checkString(value ?? names[0], option).toLowerCase();
  if (!names.includes(name)) throw wrongValue(option, names.join(' or '), 'another name');
  return name;
}

/** crypto-js counts in the last 32 bits of the IV, which wrap around without a carry. */
function wrappingAround(ctr: Cipher): Cipher['begin'] {
  return (key, iv) => {
    const count = new DataView(iv.buffer, iv.byteOffset).getUint32(12);
    const before = ctr.begin(key, iv);
    const after = wipedAfter(copyOf(iv, 0, BLOCK_BYTES).fill(0, 12), (it) => ctr.begin(key, it));
    let bytesToWrap = BLOCK_BYTES * (2 ** 32 - count);
    return {
      update(data) {
        const early = before.update(data.subarray(0, bytesToWrap));
        bytesToWrap -= early.length;
        if (early.length === data.length) return early;
        const parts = [early, after.update(data.subarray(early.length))];
        const result = joinBytes(parts);
        wipe(...parts);
        return result;
      },
      final: () => new Uint8Array(0),
      destroy() {
        before.destroy();
        after.destroy();
      },
    };
  };
}

/** Leaves the padding in the result. */
function cipherFor(mode: string, padding: string): Cipher {
  const cipher = cipherNamed(`aes-256-${mode}`, true);
  return {
    ...cipher,
    unit: padding === 'none' ? cipher.unit : BLOCK_BYTES,
    isPadded: padding === 'pkcs7',
    begin: mode === 'ctr' ? wrappingAround(cipher) : cipher.begin,
  };
}

/** The JSON form stores the derived IV, which shows for certain whether the password is right. */
function deriving(storedIv: Uint8Array | undefined): Settings['derive'] {
  return (password, salt, length) => {
    const derived = bytesToKey(MD5, password, salt, length);
    if (!storedIv || equal(storedIv, derived.subarray(-BLOCK_BYTES))) return derived;
    wipe(derived);
    const message =
      'the password and "s" do not give "iv": the password may be wrong, the data damaged, or ' +
      'its key derived in another way';
    throw codedError('ERR_AUTHENTICATION', message);
  };
}

function unpaddedLength(padded: Uint8Array, padding: string, settings: Settings): number {
  let { length } = padded;
  if (padding === 'zero') {
    while (padded[length - 1] === 0) length--;
  } else if (padding === 'pkcs7') {
    length -= paddingLength(padded.subarray(-BLOCK_BYTES));
    if (length === padded.length) throw badDecrypt(settings);
  }
  return length;
}

export function decrypt(
  password: unknown,
  text: unknown,
  given: CryptoJSOptions | null | undefined,
): Bytes {
  const options = checkOptions(given, ['mode', 'padding']);
  const mode = checkName(options.mode, 'mode', ['cbc', 'ecb', 'ctr', 'cfb', 'ofb']);
  const padding = checkName(options.padding, 'padding', ['pkcs7', 'zero', 'none']);
  const json = readJsonForm(text);
  const settings: Settings = {
    cipher: cipherFor(mode, padding),
    derive: deriving(json?.iv),
    salt: json?.salt,
    saltLength: SALT_BYTES,
    lengthOptions: '"mode" or "padding"',
    keyOptions: '"mode" or "padding"',
  };
  return wipedAfter(decryptWhole(password, json?.base64 ?? text, settings), (padded) =>
    padded.slice(0, unpaddedLength(padded, padding, settings)),
  );
}

/**
 * For CTR, CFB and OFB under the key that crypto-js derives. A result that ends like padding may be
 * its padded data, or OpenSSL's data that happens to end so. Only the caller knows which.
 */
export function refusingItsPadding(cipher: Cipher): Cipher {
  const begin: Cipher['begin'] = (key, iv) => {
    const body = cipher.begin(key, iv);
    const lastBlock = new Uint8Array(BLOCK_BYTES);
    let length = 0;
    return {
      update(data) {
        const plaintext = body.update(data);
        const tail = plaintext.subarray(-BLOCK_BYTES);
        lastBlock.copyWithin(0, tail.length).set(tail, BLOCK_BYTES - tail.length);
        length += plaintext.length;
        return plaintext;
      },
      final() {
        if (length % BLOCK_BYTES !== 0 || paddingLength(lastBlock) === 0) return body.final();
        const message =
          'the result ends in what may be padding. If crypto-js made the data, use decryptCryptoJS ' +
          'with "mode". If OpenSSL did, keep those bytes with "disablePadding"';
        throw codedError('ERR_FORMAT', message);
      },
      destroy() {
        body.destroy();
        wipe(lastBlock);
      },
    };
  };
  return { ...cipher, begin };
}
