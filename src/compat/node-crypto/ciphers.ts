// The ciphers, under the names that OpenSSL gives them.

import { cbc, cfb, cfb8, ctr, ecb, gcm, ofb } from '../../aes.js';
import { checkOnePass } from '../../api/incremental/begin.js';
import type { AeadParts, ModeParts } from '../../api/incremental/parts.js';
import { chacha20poly1305 } from '../../chacha.js';
import { GCM_TAG_LENGTHS, POLY1305_TAG_LENGTHS } from '../shared/openssl.js';
import { nodeError } from './errors.js';
import { AeadMessage } from './messages/aead.js';
import { ModeMessage } from './messages/modes.js';
import { chacha20Message } from './messages/pieces.js';
import type { Beginning, Message } from './messages/types.js';
import { wrapMessage, wrapPadMessage, xtsMessage } from './messages/units.js';
import { CcmMessage, GcmSivMessage, SivMessage } from './messages/whole.js';

interface Mode {
  /** The usual one, which `createDecipher` derives. */
  readonly ivLength: number;
  /** The least and the most, if there is a choice. */
  readonly ivLengths?: readonly [number, number];
  /** What `authTagLength` may be. A cipher without a tag passes over that option. */
  readonly tagLengths?: readonly number[];
  readonly needsTagLength?: true;
  begin(beginning: Beginning): Message;
}

export interface CipherKind extends Mode {
  readonly keyLength: number;
}

function aesMode(factory: unknown): Mode {
  const parts = checkOnePass(factory) as ModeParts;
  return { ivLength: parts.hasNonce ? 16 : 0, begin: (it) => new ModeMessage(parts, it) };
}

function aead(factory: unknown, tagLengths: readonly number[]): Mode {
  const parts = checkOnePass(factory) as AeadParts;
  return { ivLength: 12, tagLengths, begin: (it) => new AeadMessage(parts, it) };
}

function listCiphers(): Map<string, CipherKind> {
  const ciphers = new Map<string, CipherKind>();
  function add(keyLength: number, mode: Mode, ...names: string[]): void {
    for (const name of names) ciphers.set(name, { ...mode, keyLength });
  }

  const GCM: Mode = { ...aead(gcm, GCM_TAG_LENGTHS), ivLengths: [1, 128] };
  const CCM: Mode = {
    ivLength: 12,
    ivLengths: [7, 13],
    tagLengths: [4, 6, 8, 10, 12, 14, 16],
    needsTagLength: true,
    begin: (it) => new CcmMessage(it),
  };
  const GCM_SIV: Mode = { ivLength: 12, tagLengths: [16], begin: (it) => new GcmSivMessage(it) };
  const SIV: Mode = { ivLength: 0, tagLengths: [16], begin: (it) => new SivMessage(it) };
  const WRAPS = {
    wrap: { ivLength: 8, begin: wrapMessage },
    'wrap-pad': { ivLength: 4, begin: wrapPadMessage },
  };
  for (const bits of [128, 192, 256]) {
    const length = bits / 8;
    add(length, GCM, `aes-${bits}-gcm`, `id-aes${bits}-gcm`);
    add(length, CCM, `aes-${bits}-ccm`, `id-aes${bits}-ccm`);
    add(length, GCM_SIV, `aes-${bits}-gcm-siv`);
    add(2 * length, SIV, `aes-${bits}-siv`);
    add(length, aesMode(cbc), `aes-${bits}-cbc`, `aes${bits}`);
    for (const [name, factory] of Object.entries({ ecb, ctr, cfb, cfb8, ofb })) {
      add(length, aesMode(factory), `aes-${bits}-${name}`);
    }
    for (const [name, mode] of Object.entries(WRAPS)) {
      add(length, mode, `aes-${bits}-${name}`, `aes${bits}-${name}`, `id-aes${bits}-${name}`);
    }
    if (bits !== 192) add(2 * length, { ivLength: 16, begin: xtsMessage }, `aes-${bits}-xts`);
  }
  add(32, { ivLength: 16, begin: chacha20Message }, 'chacha20');
  add(32, aead(chacha20poly1305, POLY1305_TAG_LENGTHS), 'chacha20-poly1305');
  return ciphers;
}

const CIPHERS: Map<string, CipherKind> = /* @__PURE__ */ listCiphers();

export function findCipher(name: string): CipherKind {
  const found = CIPHERS.get(name) ?? CIPHERS.get(name.toLowerCase());
  if (!found) throw nodeError('ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher');
  return found;
}

export const cipherNames = (): string[] => [...CIPHERS.keys()].sort();
