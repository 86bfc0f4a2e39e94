import { createCipheriv, createHmac } from 'node:crypto';
import { concat } from './bytes.js';

/** Cobblestone's header, and a chunk of it before and after sealing. */
export const COBBLESTONE = { header: 56, chunk: 16384, sealed: 16400 };
/** The same for age. The header, at a work factor of one digit, includes the payload's nonce. */
export const AGE = { header: 165, chunk: 65536, sealed: 65552 };

/** The lengths on both sides of each of the given multiples of `chunk`. */
export const around = (chunk, multiples) =>
  multiples.flatMap((n) => [n * chunk - 1, n * chunk, n * chunk + 1]).filter((n) => n >= 0);

/** `bytes` in pieces, whose lengths come from `nextLength`. */
export function split(bytes, nextLength) {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length) {
    pieces.push(bytes.subarray(at, at + nextLength()));
  }
  return pieces;
}

/** Feeds bytes, or a list of pieces, to a stream. Gives all that came out, and any error. */
export async function attempt(transform, input) {
  const pieces = Array.isArray(input) ? input : [input];
  let next = 0;
  const source = new ReadableStream({
    pull: (controller) =>
      next < pieces.length ? controller.enqueue(pieces[next++]) : controller.close(),
  });
  const parts = [];
  try {
    for await (const part of source.pipeThrough(transform)) parts.push(part);
    return { output: concat(...parts) };
  } catch (error) {
    return { output: concat(...parts), error };
  }
}

export async function through(transform, input) {
  const { output, error } = await attempt(transform, input);
  if (error) throw error;
  return output;
}

/**
 * Cobblestone on node:crypto, straight from the specification. `chunk` seals any plaintext as any
 * chunk, which is how tests make files that are too long to store.
 */
export function referenceCobblestone(key, salt, context = '') {
  const bits = 8 * key.length;
  const label = `c2sp.org/chunked-encryption@v1+AEAD_AES_${bits}_GCM\0`;
  const info = concat(Buffer.from(label), salt, Buffer.from(context));
  const block = (previous, i) =>
    createHmac('sha512', key).update(previous).update(info).update(Buffer.of(i)).digest();
  const derived = Buffer.concat([block('', 1), block(block('', 1), 2)]);
  const header = concat(salt, derived.subarray(key.length + 12, key.length + 44));

  function chunk(number, plaintext) {
    const nonce = Buffer.from(derived.subarray(key.length, key.length + 12));
    nonce.writeBigUInt64BE(nonce.readBigUInt64BE(4) ^ BigInt(number), 4);
    const cipher = createCipheriv(`aes-${bits}-gcm`, derived.subarray(0, key.length), nonce);
    return concat(cipher.update(plaintext), cipher.final(), cipher.getAuthTag());
  }

  function file(plaintext) {
    const chunks = split(plaintext, () => COBBLESTONE.chunk);
    if (plaintext.length % COBBLESTONE.chunk === 0) chunks.push(new Uint8Array(0));
    return concat(header, ...chunks.map((part, number) => chunk(number, part)));
  }
  return { header, chunk, file };
}
