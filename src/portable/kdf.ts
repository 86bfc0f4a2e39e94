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

/** About what a fast machine does. A step is one HMAC, or 128 bytes of scrypt's memory. */
const STEPS_PER_MILLISECOND = 2048;

/**
 * @noble/hashes times each inner loop by itself, so it would never pause in a run of loops that are
 * each shorter than a tick. A tick of 1 ends whenever the clock moves, however short the loop.
 */
function tickFor({ asyncTick }: Controls, loops: number, stepsPerLoop: number): number {
  return loops > 1 && stepsPerLoop < STEPS_PER_MILLISECOND * asyncTick ? 1 : asyncTick;
}

export const portablePbkdf2 = (hash: PortableHash): PortableKdf =>
  bothForms(pbkdf2, pbkdf2Async, ([, c], [password, salt], controls) => {
    const { dkLen } = controls;
    const asyncTick = tickFor(controls, dkLen / hash.outputLen, c);
    return [hash, password, salt, { c, dkLen, asyncTick }];
  });

export const portableScrypt: PortableKdf = /* @__PURE__ */ bothForms(
  scrypt,
  scryptAsync,
  ([logN, r, p], [password, salt], controls) => {
    const N = 2 ** logN;
    return [password, salt, { ...controls, N, r, p, asyncTick: tickFor(controls, p, N * r) }];
  },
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
