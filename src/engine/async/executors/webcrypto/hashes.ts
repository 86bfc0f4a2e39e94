// Hashes, HMAC and PBKDF2 on WebCrypto, which does each only as a whole.

import { throwIfAborted } from '../../../../base/signal.js';
import type { Derivation } from '../../../backends/derivation.js';
import type { HashFunction } from '../../../kernels/hash.js';
import { backgroundDerivations } from '../worker.js';
import { attempt, consume, importKey } from './subtle.js';

/** Tells whether it has filled `output` with the digest. `check` stops it by throwing. */
export type Attempt = (data: Uint8Array, output: Uint8Array, check: () => void) => Promise<boolean>;

/** Reads `key` before it returns. */
export function digestOnWebCrypto(hash: HashFunction, key: Uint8Array | undefined): Attempt {
  const name = hash.webCryptoName as string;
  const importing = key && importKey(key, { name: 'HMAC', hash: name }, 'sign');
  return async (data, output, check) => {
    const imported = await importing;
    if (importing && !imported) return false;
    const call = (): Promise<ArrayBuffer> =>
      imported
        ? crypto.subtle.sign('HMAC', imported, data as BufferSource)
        : crypto.subtle.digest(name, data as BufferSource);
    const result = await attempt(call, check);
    if (result) consume(result, () => output.set(result));
    return result !== undefined;
  };
}

/** Calls wait here and not in the browser's queue, where an abort would not reach them. */
export function deriveOnWebCrypto(derivation: Derivation): Promise<Uint8Array | undefined> {
  const { kdf, inputs, keyLength, signal } = derivation;
  const params = { ...kdf.webCrypto, salt: inputs.salt } as Pbkdf2Params;
  return backgroundDerivations.run(async () => {
    const password = await importKey(inputs.password, 'PBKDF2', 'deriveBits');
    if (!password) return undefined;
    const call = (): Promise<ArrayBuffer> =>
      crypto.subtle.deriveBits(params, password, 8 * keyLength);
    const key = await attempt(call, () => throwIfAborted(signal));
    if (signal?.aborted) key?.fill(0);
    throwIfAborted(signal);
    return key;
  }, signal);
}
