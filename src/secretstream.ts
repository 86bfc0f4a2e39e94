/** libsodium's `crypto_secretstream_xchacha20poly1305`. @module */

import {
  checkNoSurplus,
  checkNoSurplusButIndex,
  checkNotZeros,
  checkOptions,
  checkSized,
  plainBytes,
} from './api/check.js';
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
  /** Gives the next chunk, which is 17 bytes longer than `data`. The tag `final` wipes the key. */
  push(data: Uint8Array, options?: { tag?: Tag | null; aad?: Uint8Array | null } | null): Bytes;
}

export interface Pull extends End {
  /** Opens the next chunk. After `ERR_AUTHENTICATION` it still expects the same one. */
  pull(chunk: Uint8Array, options?: { aad?: Uint8Array | null } | null): { data: Bytes; tag: Tag };
  /** Comes after the last chunk. It wipes the key, and throws `ERR_TRUNCATED` if chunks are missing. */
  final(): void;
}

function checkTag(tag: unknown): number {
  if (typeof tag !== 'string') throw wrongType('tag', 'string', tag);
  if (!TAGS.includes(tag as Tag)) throw wrongValue('tag', TAGS.join(' or '), 'another string');
  return TAGS.indexOf(tag as Tag);
}

function begin(key: Uint8Array, header: Uint8Array): [StreamState, Lifetime, End] {
  const state = new StreamState(key, header);
  const lifetime = new Lifetime('the stream', () => state.wipe());
  function rekey(...surplus: []): void {
    checkNoSurplus(surplus, 'rekey(), which derives the next key itself');
    lifetime.use(() => state.rekey());
  }
  return [state, lifetime, { rekey, destroy: () => lifetime.end() }];
}

/**
 * Begins a stream under a 32-byte key. Give the last chunk the tag `final`.
 *
 * @example
 * const stream = createPush(key);
 * const parts = [stream.header, stream.push(first), stream.push(last, { tag: 'final' })];
 */
export function createPush(key: Uint8Array, ...surplus: []): Push {
  checkNoSurplusButIndex(surplus, 'createPush(key), which makes the header itself');
  const header = randomBytes(HEADER_BYTES);
  const [state, lifetime, end] = begin(checkNotZeros(checkSized(key, 'key', [32]), 'key'), header);
  const push: Push['push'] = (data, options, ...surplus: []) => {
    checkNoSurplus(surplus, 'push(data, { tag, aad })');
    const { tag, aad } = checkOptions(options, ['tag', 'aad']);
    const number = checkTag(tag ?? 'message');
    const [bytes, associated] = [plainBytes(data, 'data'), plainBytes(aad ?? EMPTY, 'aad')];
    const chunk = lifetime.use(() => state.seal(bytes, number, associated));
    // Readers stop here, so a later chunk would be lost.
    if (tag === 'final') lifetime.end();
    return chunk;
  };
  return { header, push, ...end };
}

/**
 * Reads a stream, in the chunks that it was written in.
 *
 * @example
 * const stream = createPull(key, header);
 * const parts = chunks.map((chunk) => stream.pull(chunk).data);
 * stream.final();
 */
export function createPull(key: Uint8Array, header: Uint8Array, ...surplus: []): Pull {
  checkNoSurplus(surplus, 'createPull(key, header)');
  checkSized(header, 'header', [HEADER_BYTES]);
  const [state, lifetime, end] = begin(checkSized(key, 'key', [32]), header);
  let lastTag: Tag | undefined;
  const pull: Pull['pull'] = (chunk, options, ...surplus: []) => {
    checkNoSurplus(surplus, 'pull(chunk, { aad })');
    const { aad } = checkOptions(options, ['aad']);
    const [bytes, associated] = [plainBytes(chunk, 'chunk'), plainBytes(aad ?? EMPTY, 'aad')];
    const opened = lifetime.use(() => bytes.length >= EXTRA_BYTES && state.open(bytes, associated));
    if (!opened) {
      const message =
        'invalid chunk: it is damaged or out of order, or the key or the AAD is wrong';
      throw codedError('ERR_AUTHENTICATION', message);
    }
    lastTag = TAGS[opened.tag];
    if (lastTag) return { data: opened.data, tag: lastTag };
    opened.data.fill(0);
    throw codedError(
      'ERR_FORMAT',
      "the chunk is authentic, but its tag is none of libsodium's four",
    );
  };
  function final(...surplus: []): void {
    checkNoSurplus(surplus, 'final(), after pull(chunk)');
    lifetime.use(() => lifetime.end());
    if (lastTag === 'final') return;
    throw codedError('ERR_TRUNCATED', 'the last chunk lacks the tag "final": more may be missing');
  }
  return { pull, final, ...end };
}
