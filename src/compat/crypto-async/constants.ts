// The constants of @ronomon/crypto-async. Applications compare error messages with them.

/** A target this much longer than its source is long enough for any cipher. */
export const CIPHER_BLOCK_MAX = 32;

export const E_AAD = 'aad must be a buffer';
export const E_AAD_INVALID = 'aadSize invalid';
export const E_AAD_OFFSET = 'aadOffset must be an unsigned integer';
export const E_AAD_RANGE = 'aadOffset + aadSize > aad.length';
export const E_AAD_SIZE = 'aadSize must be an unsigned integer';
export const E_ALGORITHM = 'algorithm must be a string';
export const E_ALGORITHM_DISABLED = 'algorithm disabled';
export const E_ALGORITHM_UNKNOWN = 'algorithm unknown';
export const E_ARGUMENTS = 'wrong number of arguments';
export const E_BUFFER_LENGTH = 'buffer.length > INT_MAX';
export const E_CALLBACK = 'callback must be a function';
export const E_CANCELLED = 'asynchronous task was cancelled';
export const E_CORRUPT = 'corrupt';
export const E_ENCRYPT = 'encrypt must be 0 or 1';
export const E_IV = 'iv must be a buffer';
export const E_IV_INVALID = 'ivSize invalid';
export const E_IV_OFFSET = 'ivOffset must be an unsigned integer';
export const E_IV_RANGE = 'ivOffset + ivSize > iv.length';
export const E_IV_SIZE = 'ivSize must be an unsigned integer';
export const E_KEY = 'key must be a buffer';
export const E_KEY_INVALID = 'keySize invalid';
export const E_KEY_OFFSET = 'keyOffset must be an unsigned integer';
export const E_KEY_RANGE = 'keyOffset + keySize > key.length';
export const E_KEY_SIZE = 'keySize must be an unsigned integer';
export const E_OOM = 'out of memory';
export const E_SOURCE = 'source must be a buffer';
export const E_SOURCE_OFFSET = 'sourceOffset must be an unsigned integer';
export const E_SOURCE_RANGE = 'sourceOffset + sourceSize > source.length';
export const E_SOURCE_SIZE = 'sourceSize must be an unsigned integer';
export const E_TAG = 'tag must be a buffer';
export const E_TAG_INVALID = 'tagSize invalid';
export const E_TAG_OFFSET = 'tagOffset must be an unsigned integer';
export const E_TAG_RANGE = 'tagOffset + tagSize > tag.length';
export const E_TAG_SIZE = 'tagSize must be an unsigned integer';
export const E_TARGET = 'target must be a buffer';
export const E_TARGET_OFFSET = 'targetOffset must be an unsigned integer';
export const E_TARGET_RANGE = 'targetOffset + targetSize > target.length';
