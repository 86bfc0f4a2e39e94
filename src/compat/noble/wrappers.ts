// noble's building blocks for packages that define ciphers and MACs of their own.

import { checksumOf, checkUnchanged } from '../../api/borrowed-key.js';
import { checkBytes, checkSized } from '../../api/check.js';
import type {
  Bytes,
  Cipher,
  CipherParams,
  CipherWithOutput,
  CMac,
  IHash2,
} from '../../api/types.js';
import { isBytes } from '../../base/bytes.js';
import { codedError, encryptedTwice, wrongType } from '../../base/errors.js';

export type CipherCons<Rest extends unknown[]> = (key: Uint8Array, ...rest: Rest) => Cipher;

/** Gives a cipher's factory `params` as properties, argument checks, and one encryption a nonce. */
// biome-ignore lint/suspicious/noExplicitAny: stands for any further parameters
export function wrapCipher<Factory extends CipherCons<any>, Params extends CipherParams>(
  params: Params,
  factory: Factory,
): Factory & Params {
  const { nonceLength, tagLength = 0, varSizeNonce, withAAD } = params;

  function wrapped(key: Uint8Array, ...rest: unknown[]): CipherWithOutput {
    const checksum = checksumOf(checkBytes(key, 'key'));
    if (nonceLength !== undefined) {
      if (varSizeNonce) checkBytes(rest[0], 'nonce');
      else checkSized(rest[0], 'nonce', [nonceLength]);
    }
    const [aad, ...others] = rest.slice(nonceLength === undefined ? 0 : 1);
    if (withAAD && aad !== undefined) checkBytes(aad, 'aad');
    if (!withAAD && [aad, ...others].some(isBytes)) throw wrongType('aad', 'nothing', aad);

    const cipher = factory(key, ...rest) as CipherWithOutput;
    function call(
      method: 'encrypt' | 'decrypt',
      data: Uint8Array,
      output?: Uint8Array | null,
    ): Bytes {
      checkUnchanged(key, checksum);
      if (output == null) return cipher[method](data);
      if (cipher[method].length < 2) throw wrongType('output', 'nothing for this cipher', output);
      return cipher[method](data, checkBytes(output, 'output'));
    }

    let hasEncrypted = false;
    return {
      encrypt(data, output) {
        if (hasEncrypted) throw encryptedTwice();
        hasEncrypted = true;
        return call('encrypt', checkBytes(data, 'data'), output);
      },
      decrypt(data, output) {
        if (checkBytes(data, 'data').length < tagLength) {
          throw codedError('ERR_AUTHENTICATION', 'invalid tag');
        }
        return call('decrypt', data, output);
      },
    };
  }
  return Object.assign(wrapped, params) as unknown as Factory & Params;
}

/** Makes a one-shot MAC, with `create`, from its incremental form. */
export function wrapMacConstructor<Instance extends IHash2, Rest extends unknown[] = []>(
  keyLength: number,
  create: (key: Uint8Array, ...rest: Rest) => Instance,
  restFor: (message: Uint8Array) => Rest = () => [] as unknown as Rest,
): CMac<Instance, Rest> {
  const { blockLen, outputLen } = create(new Uint8Array(keyLength), ...restFor(new Uint8Array(0)));
  const mac = (message: Uint8Array, key: Uint8Array): Bytes =>
    create(key, ...restFor(message))
      .update(message)
      .digest();
  return Object.assign(mac, { outputLen, blockLen, create });
}

/** The base class of incremental hashes in noble 1. */
export abstract class Hash<_Self extends Hash<_Self>> {
  abstract blockLen: number;
  abstract outputLen: number;
  abstract update(data: string | Uint8Array): this;
  abstract digestInto(output: Uint8Array): void;
  abstract digest(): Uint8Array;
  abstract destroy(): void;
}

/** Lets other promises run. */
export async function nextTick(): Promise<void> {}
