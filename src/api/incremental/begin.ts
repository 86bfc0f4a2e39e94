// Begins a message of a cipher, from arguments that have been checked.

import { BLOCK_BYTES } from '../../base/block.js';
import { wrongType } from '../../base/errors.js';
import { ABSORB, DECRYPT, ENCRYPT, KEEP, KEY, START, XOR } from '../../engine/abi.js';
import { type Algorithm, operation } from '../../engine/operation.js';
import { type AnyScheme, messageOperation } from '../aead/message.js';
import { Blockwise } from './blockwise.js';
import { Bytewise } from './bytewise.js';
import { KeptKernel } from './kept.js';
import { type AeadParts, type ModeParts, PARTS, type Parts } from './parts.js';

/** What every message begins with. `nonce` is empty for ECB. */
export interface Start {
  readonly isEncrypting: boolean;
  readonly key: Uint8Array;
  readonly nonce: Uint8Array;
}

const ONE_PASS =
  'a one-pass cipher of fleetcipher, such as gcm or cbc (GCM-SIV, SIV, CCM, XTS and key wrap need ' +
  'the whole message or its length first, chacha20poly1305orig runs in two passes, and secretbox ' +
  'puts its tag first)';

function isOnePass({ algorithm, sealSteps, endsInKernel }: AnyScheme): boolean {
  if (algorithm.plan) return endsInKernel === true;
  return (sealSteps & ENCRYPT) !== 0 && !algorithm.tagFirst;
}

export function checkOnePass(cipher: unknown): Parts {
  const parts = (cipher as { [PARTS]?: Parts } | undefined)?.[PARTS];
  if (!parts || ('scheme' in parts && !isOnePass(parts.scheme))) {
    throw wrongType('cipher', ONE_PASS, cipher);
  }
  return parts;
}

export function schemeFor({ scheme, otherNonces }: AeadParts, nonceLength: number): AnyScheme {
  return nonceLength === scheme.params.nonceLength ? scheme : (otherNonces ?? scheme);
}

export function beginAead(
  parts: AeadParts,
  { isEncrypting, key, nonce }: Start,
  aad: unknown,
  tagLength: number,
): Bytewise {
  const scheme = schemeFor(parts, nonce.length);
  const op = messageOperation(scheme, KEY | START | ABSORB | KEEP, key, nonce, aad, tagLength);
  // AEGIS checks the tag's length as it starts.
  op.tag = new Uint8Array(tagLength);
  const kernel = new KeptKernel(parts.perform, op, isEncrypting ? ENCRYPT : DECRYPT);
  return new Bytewise(kernel, scheme.params.blockSize);
}

/** A mode's algorithm for one direction, and its step that goes over the data. */
export function modeStep(
  parts: ModeParts,
  isEncrypting: boolean,
): { algorithm: Algorithm; step: number } {
  const algorithm = isEncrypting ? parts.encryption : parts.decryption;
  const isKeystream = !algorithm.plan && algorithm.definition.steps & XOR;
  return { algorithm, step: isKeystream ? XOR : isEncrypting ? ENCRYPT : DECRYPT };
}

function modeKernel(parts: ModeParts, { isEncrypting, key, nonce }: Start): KeptKernel {
  const { algorithm, step } = modeStep(parts, isEncrypting);
  return new KeptKernel(parts.perform, operation(algorithm, KEY | START | KEEP, key, nonce), step);
}

export function beginStreamMode(parts: ModeParts, start: Start): Bytewise {
  return new Bytewise(modeKernel(parts, start), BLOCK_BYTES);
}

export function beginBlockMode(parts: ModeParts, start: Start, isPadded: boolean): Blockwise {
  return new Blockwise(modeKernel(parts, start), start.isEncrypting, isPadded);
}
