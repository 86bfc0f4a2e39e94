// Compiled by each version of TypeScript. The exports make it name the types that it infers.

import { engine, generateKey, open, seal } from 'fleetcipher';
import { xchacha20poly1305 } from 'fleetcipher/chacha.js';
import { hmac, sha256 } from 'fleetcipher/hash';
import { keyring } from 'fleetcipher/keyring';
import { hashPassword } from 'fleetcipher/password';
import { type Cipher, managedNonce, randomBytes } from 'fleetcipher/utils';

export const key = generateKey();
export const info = engine();
export const cipher = xchacha20poly1305(key, randomBytes(24));
export const keyed = xchacha20poly1305.withKey(key);
export const managed = managedNonce(xchacha20poly1305)(key);
export const ring = keyring({ 1: key, 2: undefined as string | undefined }, { current: 1 });
export const token: string = ring.reseal(ring.sealText('text', 'context'));
export const stored: Promise<string> = hashPassword('text', { t: 2 });
export const tag = hmac(sha256, key, key);

export const plain: Cipher = managed;
export const pending: Promise<Uint8Array> = cipher.encryptAsync(key);
export const buffer: ArrayBuffer = open(key, seal(key, key)).buffer;

// @ts-expect-error Text is not bytes.
seal(key, 'text');
