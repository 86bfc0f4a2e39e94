// The password KDFs of the js engine, which are @noble/hashes'.

import { argon2id, argon2idAsync } from '@noble/hashes/argon2.js';
import { pbkdf2, pbkdf2Async } from '@noble/hashes/pbkdf2.js';
import { scrypt, scryptAsync } from '@noble/hashes/scrypt.js';
import type { PortableHash } from './hash.js';

/** The options that all three share, by their names in @noble/hashes. */
export interface Controls {
  dkLen: number;
  asyncTick: number;
  maxmem?: number;
  onProgress?: (fraction: number) => void;
}

/** `costs` and `inputs` are as `crates/core/src/kdf/mod.rs` has them. */
type Form<Result> = (costs: number[], inputs: Uint8Array[], controls: Controls) => Result;

export interface PortableKdf {
  readonly derive: Form<Uint8Array>;
  readonly deriveAsync: Form<Promise<Uint8Array>>;
}

function bothForms<Arguments extends unknown[]>(
  derive: (...args: Arguments) => Uint8Array,
  deriveAsync: (...args: Arguments) => Promise<Uint8Array>,
  arrange: Form<[...Arguments]>,
): PortableKdf {
  return {
    derive: (...args) => derive(...arrange(...args)),
    deriveAsync: (...args) => deriveAsync(...arrange(...args)),
  };
}

export const portablePbkdf2 = (hash: PortableHash): PortableKdf =>
  bothForms(pbkdf2, pbkdf2Async, ([, c], [password, salt], { dkLen, asyncTick }) => [
    hash,
    password,
    salt,
    { c, dkLen, asyncTick },
  ]);

export const portableScrypt: PortableKdf = /* @__PURE__ */ bothForms(
  scrypt,
  scryptAsync,
  ([logN, r, p], [password, salt], controls) => [
    password,
    salt,
    { N: 2 ** logN, r, p, ...controls },
  ],
);

export const portableArgon2id: PortableKdf = /* @__PURE__ */ bothForms(
  argon2id,
  argon2idAsync,
  ([t, m, p, version], [password, salt, key, personalization], controls) => [
    password,
    salt,
    { t, m, p, version, key, personalization, ...controls },
  ],
);
