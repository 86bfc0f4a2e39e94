/** The `code` of every error that the library throws. */
export type ErrorCode =
  | 'ERR_AUTHENTICATION'
  | 'ERR_BUFFER_DETACHED'
  | 'ERR_CIPHER_ENCRYPT_TWICE'
  | 'ERR_DESTROYED'
  | 'ERR_ENGINE_UNAVAILABLE'
  | 'ERR_EXPIRED'
  | 'ERR_FORMAT'
  | 'ERR_INPUT_CHANGED'
  | 'ERR_INVALID_ARGUMENT'
  | 'ERR_LIMIT'
  | 'ERR_NOT_ALLOWED'
  | 'ERR_PADDING'
  | 'ERR_TRUNCATED'
  | 'ERR_UNKNOWN_KEY'
  | 'ERR_UNSUPPORTED';

export type CodedError = Error & { code: ErrorCode };

/** Messages hold names, types and lengths. They never hold bytes or strings from the caller. */
export function codedError(
  code: ErrorCode,
  message: string,
  Class: new (message: string) => Error = Error,
): CodedError {
  return Object.assign(new Class(message), { code });
}

export function wrongType(name: string, expected: string, value: unknown): CodedError {
  const type = typeof value === 'object' ? {}.toString.call(value).slice(8, -1) : typeof value;
  const message = `"${name}" expected ${expected}, got ${type}`;
  return codedError('ERR_INVALID_ARGUMENT', message, TypeError);
}

/** For a size or a setting of the right type that is not allowed. */
export function wrongValue(
  name: string,
  expected: string,
  got: number | bigint | string,
): CodedError {
  const message = `"${name}" expected ${expected}, got ${got}`;
  return codedError('ERR_INVALID_ARGUMENT', message, RangeError);
}

/** For a size or a cost past a stated limit. `Class` is noble's, where it has the same limit. */
export function overLimit(
  name: string,
  limit: number | bigint | string,
  got: number | bigint,
  Class?: RangeErrorConstructor,
): CodedError {
  return codedError('ERR_LIMIT', `"${name}" expected at most ${limit}, got ${got}`, Class);
}

export function alreadyDigested(): CodedError {
  return codedError('ERR_DESTROYED', 'digest() was already called');
}

export function destroyed(name: string): CodedError {
  return codedError('ERR_DESTROYED', `${name} was destroyed`);
}

export function bufferDetached(name: string): CodedError {
  return codedError('ERR_BUFFER_DETACHED', `"${name}" was detached or shrunk`, TypeError);
}

export function encryptedTwice(): CodedError {
  return codedError('ERR_CIPHER_ENCRYPT_TWICE', 'cannot encrypt() twice with same key + nonce');
}

export function outOfMemory(): CodedError {
  return codedError('ERR_LIMIT', 'the engine could not get the memory that the call needs');
}

/** Replaces the error by which workerd refuses `what` outside a handler. Any other stays as it is. */
export function explainGlobalScope(error: unknown, what: string): unknown {
  if (!`${error}`.includes('global scope')) return error;
  const message = `this host forbids ${what} at global scope: make the call in a request's handler`;
  return codedError('ERR_NOT_ALLOWED', message);
}

/** For a call that the checks above an engine should have made impossible. */
export function refusedByEngine(): CodedError {
  return codedError('ERR_INVALID_ARGUMENT', 'the engine refused the call');
}
