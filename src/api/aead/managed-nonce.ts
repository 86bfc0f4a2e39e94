import { EMPTY } from '../../base/bytes.js';
import { wrongType } from '../../base/errors.js';
import { checksumOf, checkUnchanged } from '../borrowed-key.js';
import {
  checkBytes,
  checkCallback,
  checkInteger,
  checkNoSurplus,
  checkSized,
  outputFor,
} from '../check.js';
import { randomBytes } from '../random.js';
import type { Aead, AsyncCipher, AsyncOptions, Bytes, Cipher, MessageCipher } from '../types.js';

export type CipherWithNonce = ((
  key: Uint8Array,
  nonce: Uint8Array,
  // biome-ignore lint/suspicious/noExplicitAny: stands for any further parameters
  ...rest: any[]
) => Cipher | AsyncCipher) & { nonceLength: number };

/** The factory `Factory` without its nonce. */
export type RemoveNonce<Factory> = Factory extends (
  key: infer Key,
  nonce: never,
  ...rest: infer Rest
) => infer Result
  ? (
      key: Key,
      ...rest: Rest
    ) => Result extends MessageCipher ? MessageCipher : Result extends Cipher ? Cipher : Result
  : never;

type Method = 'encrypt' | 'decrypt' | 'encryptAsync' | 'decryptAsync';
type Outcome = Bytes | Promise<Bytes>;
type Output = Uint8Array | null | undefined;
type Call = (data: Uint8Array, output?: Output, options?: AsyncOptions) => Outcome;
type Instance = Record<Method, Call> & Partial<Pick<Aead, 'tagLength' | 'encryptDetached'>>;

const AAD_ADVICE = 'with any AAD after the key';

function then(outcome: Outcome, next: (bytes: Bytes) => Bytes): Outcome {
  return 'then' in outcome ? outcome.then(next) : next(outcome);
}

/**
 * Wraps a cipher so that it makes a random nonce for each message and puts it in front. With a
 * 12-byte nonce, keep to 2^32 messages a key.
 *
 * @example
 * const sealed = managedNonce(xchacha20poly1305)(key).encrypt(data);
 */
export function managedNonce<Factory extends CipherWithNonce>(
  factory: Factory,
  random?: ((length: number) => Uint8Array) | null,
  ...surplus: []
): RemoveNonce<Factory> {
  checkNoSurplus(surplus, 'managedNonce(cipher, randomBytes)');
  if (typeof factory !== 'function') throw wrongType('cipher', 'function', factory);
  const generate = checkCallback(random, 'randomBytes') ?? randomBytes;
  const nonceLength = checkInteger(factory.nonceLength, 'cipher.nonceLength');

  // Not an arrow function, so that `new` works.
  function managed(key: Uint8Array, ...rest: unknown[]): Record<Method, Call> {
    const checksum = checksumOf(key);

    function make(nonce: Uint8Array): Instance {
      checkUnchanged(key, checksum);
      return factory(key, nonce, ...rest) as Instance;
    }

    function encrypt(
      method: Method,
      data: Uint8Array,
      output: Output,
      options?: AsyncOptions,
    ): Outcome {
      const { length } = checkBytes(data, 'data');
      const nonce = new Uint8Array(checkSized(generate(nonceLength), 'nonce', [nonceLength]));
      const cipher = make(nonce);
      // The nonce goes in last, since the output may overlap the data.
      const withNonce = (sealed: Bytes): Bytes => {
        sealed.set(nonce);
        return sealed;
      };
      if (cipher.encryptDetached && cipher.tagLength) {
        const sealed = outputFor(nonceLength + length + cipher.tagLength, output);
        return then(cipher[method](data, sealed.subarray(nonceLength), options), () =>
          withNonce(sealed),
        );
      }
      // Any other cipher tells the length of its result only by making it.
      const outcome = options ? cipher[method](data, null, options) : cipher[method](data);
      return then(outcome, (ciphertext) => {
        // Ciphers like WebCrypto's take no output, so bytes in its place are most likely AAD.
        if (method === 'encrypt' && 'then' in outcome) {
          checkNoSurplus([output], `encrypt(data), ${AAD_ADVICE}`);
        }
        const sealed = outputFor(nonceLength + ciphertext.length, output);
        sealed.set(ciphertext, nonceLength);
        return withNonce(sealed);
      });
    }

    function decrypt(method: Method, ...[data, ...more]: Parameters<Call>): Outcome {
      const sealed = checkBytes(data, 'data');
      // An AEAD has its own words for input that is too short.
      if (sealed.length < nonceLength && 'tagLength' in factory) {
        return make(new Uint8Array(nonceLength))[method](EMPTY);
      }
      return make(sealed.subarray(0, nonceLength))[method](sealed.subarray(nonceLength), ...more);
    }

    return {
      encrypt(data, output, ...surplus) {
        checkNoSurplus(surplus, `encrypt(data, output), ${AAD_ADVICE}`);
        return encrypt('encrypt', data, output);
      },
      decrypt(data, output, ...surplus) {
        checkNoSurplus(surplus, `decrypt(data, output), ${AAD_ADVICE}`);
        return output ? decrypt('decrypt', data, output) : decrypt('decrypt', data);
      },
      async encryptAsync(data, output, options, ...surplus: []) {
        checkNoSurplus(surplus, `encryptAsync(data, output, options), ${AAD_ADVICE}`);
        return encrypt('encryptAsync', data, output, options);
      },
      decryptAsync: async (...args) => decrypt('decryptAsync', ...args),
    };
  }

  for (const name of ['blockSize', 'tagLength', 'withAAD']) {
    if (name in factory) Object.assign(managed, { [name]: factory[name as keyof Factory] });
  }
  return managed as unknown as RemoveNonce<Factory>;
}
