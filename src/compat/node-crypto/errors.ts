// Node's errors: their classes and codes, and the messages that applications match on. Where Node's
// error has no code, neither has ours. Unlike Node's, none quotes a value that could be a secret.

import { type CodedError, codedError, type ErrorCode, wrongType } from '../../base/errors.js';

export function nodeError(code: string, message: string, Class: ErrorConstructor = Error): Error {
  return Object.assign(new Class(message), { code });
}

export function invalidType(name: string, expected: string, value: unknown): Error {
  return Object.assign(wrongType(name, expected, value), { code: 'ERR_INVALID_ARG_TYPE' });
}

export function notData(data: unknown): Error {
  return invalidType('data', 'string, typed array or DataView', data);
}

export function invalidValue(name: string, expected: string): Error {
  return nodeError('ERR_INVALID_ARG_VALUE', `"${name}" expected ${expected}`, TypeError);
}

export function outOfRange(name: string, expected: string, got: number): Error {
  const message = `The value of "${name}" is out of range. It must be ${expected}. Received ${got}`;
  return nodeError('ERR_OUT_OF_RANGE', message, RangeError);
}

export function invalidState(method?: string): Error {
  const message = method ? `Invalid state for operation ${method}` : 'Invalid state';
  return nodeError('ERR_CRYPTO_INVALID_STATE', message);
}

export function invalidKeyLength(): Error {
  return nodeError('ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length', RangeError);
}

export function invalidTagLength(length: number): Error {
  const message = `Invalid authentication tag length: ${length}`;
  return nodeError('ERR_CRYPTO_INVALID_AUTH_TAG', message, TypeError);
}

export function dataRefused(): Error {
  return new Error('Trying to add data in unsupported state');
}

export function notAuthentic(): Error {
  return new Error('Unsupported state or unable to authenticate data');
}

export function noPublicKeys(what: string): Error {
  const message = `${what} needs public-key cryptography, which fleetcipher's adapter of node:crypto lacks`;
  return codedError('ERR_UNSUPPORTED', message);
}

/** The number and the reason of an error in OpenSSL 3's ciphers, by the end of its code. */
const PROVIDER_ERRORS = {
  BAD_DECRYPT: ['1C800064', 'bad decrypt'],
  WRONG_FINAL_BLOCK_LENGTH: ['1C80006B', 'wrong final block length'],
  XTS_DUPLICATED_KEYS: ['1C800095', 'xts duplicated keys'],
};

export function providerError(name: keyof typeof PROVIDER_ERRORS): Error {
  const [number, reason] = PROVIDER_ERRORS[name];
  const library = 'Provider routines';
  const error = nodeError(`ERR_OSSL_${name}`, `error:${number}:${library}::${reason}`);
  return Object.assign(error, { library, reason });
}

/** For an error from the rest of the library, which Node has another for. */
export function hasCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return codes.includes((error as CodedError).code);
}
