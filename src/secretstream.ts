/** libsodium's `crypto_secretstream_xchacha20poly1305`. @module */

import { checkOptions, checkSized, plainBytes } from './api/check.js';
import { Lifetime } from './api/lifetime.js';
import { randomBytes } from './api/random.js';
import { EXTRA_BYTES, HEADER_BYTES, StreamState } from './api/secretstream/state.js';
import type { Bytes } from './api/types.js';
import { EMPTY } from './base/bytes.js';
import { codedError, wrongType, wrongValue } from './base/errors.js';

/** `push` ends a set of chunks, `rekey` changes the key, and `final` ends the stream. */
export type Tag = 'message' | 'push' | 'rekey' | 'final';

/** By libsodium's numbers. */
const TAGS: readonly Tag[] = ['message', 'push', 'rekey', 'final'];

interface End {
  /** Changes the key. The other end must do the same at the same place. */
  rekey(): void;
  /** Wipes the key. */
  destroy(): void;
}

export interface Push extends End {
  /** 24 bytes, which are no secret. The other end needs them first. */
  readonly header: Bytes;
  /** Gives the next chunk, which is 17 bytes longer than `data`. */
  push(data: Uint8Array, options?: { tag?: Tag | null; aad?: Uint8Array | null } | null): Bytes;
}

export interface Pull extends End {
  /** Opens the next chunk. After `ERR_AUTHENTICATION` it still expects the same one. */
  pull(chunk: Uint8Array, options?: { aad?: Uint8Array | null } | null): { data: Bytes; tag: Tag };
}

function checkTag(tag: unknown): number {
  if (typeof tag !== 'string') throw wrongType('tag', 'string', tag);
  if (!TAGS.includes(tag as Tag)) throw wrongValue('tag', TAGS.join(' or '), 'another string');
  return TAGS.indexOf(tag as Tag);
}

function begin(key: unknown, header: Uint8Array): [StreamState, Lifetime, End] {
  const state = new StreamState(checkSized(key, 'key', [32]), header);
  const lifetime = new Lifetime('the stream', () => state.wipe());
  const rekey = (): void => lifetime.use(() => state.rekey());
  return [state, lifetime, { rekey, destroy: () => lifetime.end() }];
}

/**
 * Begins a stream under a 32-byte key. Give the last chunk the tag `final`.
 *
 * @example
 * const stream = createPush(key);
 * const parts = [stream.header, stream.push(first), stream.push(last, { tag: 'final' })];
 */
export function createPush(key: Uint8Array): Push {
  const header = randomBytes(HEADER_BYTES);
  const [state, lifetime, end] = begin(key, header);
  const push: Push['push'] = (data, options) => {
    const { tag, aad } = checkOptions(options, ['tag', 'aad']);
    const number = checkTag(tag ?? 'message');
    const [bytes, associated] = [plainBytes(data, 'data'), plainBytes(aad ?? EMPTY, 'aad')];
    return lifetime.use(() => state.seal(bytes, number, associated));
  };
  return { header, push, ...end };
}

/**
 * Reads a stream, in the chunks that it was written in. One that ends without the tag `final` has
 * been cut short, and only the caller can notice that.
 *
 * @example
 * const stream = createPull(key, header);
 * const { data, tag } = stream.pull(chunk);
 */
export function createPull(key: Uint8Array, header: Uint8Array): Pull {
  const [state, lifetime, end] = begin(key, checkSized(header, 'header', [HEADER_BYTES]));
  const pull: Pull['pull'] = (chunk, options) => {
    const { aad } = checkOptions(options, ['aad']);
    const [bytes, associated] = [plainBytes(chunk, 'chunk'), plainBytes(aad ?? EMPTY, 'aad')];
    const opened = lifetime.use(() => bytes.length >= EXTRA_BYTES && state.open(bytes, associated));
    if (!opened) {
      const message =
        'invalid chunk: it is damaged or out of order, or the key or the AAD is wrong';
      throw codedError('ERR_AUTHENTICATION', message);
    }
    if (opened.tag < TAGS.length) return { data: opened.data, tag: TAGS[opened.tag] };
    opened.data.fill(0);
    throw codedError(
      'ERR_FORMAT',
      "the chunk is authentic, but its tag is none of libsodium's four",
    );
  };
  return { pull, ...end };
}
