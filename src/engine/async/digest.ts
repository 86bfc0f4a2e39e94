import { EMPTY } from '../../base/bytes.js';
import { type Signal, throwIfAborted } from '../../base/signal.js';
import { backendFor } from '../backends/select.js';
import { begin, type HashState, isPortable, WHOLE, withOperation } from '../hash.js';
import { DIGEST, HASH, type HashFunction } from '../kernels/hash.js';
import { operation } from '../operation.js';
import { inTurns, type Work } from './event-loop.js';
import { type Attempt, digestOnWebCrypto } from './executors/webcrypto/hashes.js';
import { performAsync } from './operation.js';
import { type Place, place, TURN_SLICE_BYTES } from './place.js';
import { hostOf } from './request.js';
import { isOverLimit, type Task, withSnapshot } from './snapshot.js';

/** A whole message. Here an HMAC is a hash that has a key. */
export interface Digest {
  readonly hash: HashFunction;
  readonly key: Uint8Array | undefined;
  readonly data: Uint8Array;
  /** It has the digest's length. */
  readonly output: Uint8Array;
}

function placeDigest(data: Uint8Array, hash?: HashFunction): Place {
  return place(
    {
      kind: hash && hash.blockLen > 64 ? 'wide hash' : 'hash',
      bytes: data.length,
      isPiece: false,
      suitsWebCrypto: hash?.webCryptoName !== undefined,
      isOverLimit: isOverLimit(data),
    },
    hostOf(backendFor(HASH)),
  );
}

/** As `digest`, without blocking. It has read the key and the data when it returns. */
export async function digestAsync(request: Digest, signal?: Signal): Promise<unknown> {
  const { hash, key, data, output } = request;
  throwIfAborted(signal);
  if (BUILD === 'web' && placeDigest(data, hash) === 'webcrypto') {
    return completeInTurns(begin(hash, key), data, output, signal, digestOnWebCrypto(hash, key));
  }
  if (isPortable(hash)) return completeInTurns(begin(hash, key), data, output, signal);
  return withOperation((op) => performAsync(op, signal), hash, key, data, output);
}

type State = Omit<HashState, 'clone'>;

/** Gives `state` a snapshot of `data` and ends it, unless `first` gives the digest instead. */
export async function completeInTurns(
  state: State,
  data: Uint8Array,
  output: Uint8Array,
  signal?: Signal,
  first?: Attempt,
): Promise<void> {
  async function run({ op: { input, tag = EMPTY } }: Task): Promise<boolean> {
    const check = (): void => throwIfAborted(signal);
    if (!(await first?.(input, tag, check))) await inTurns(digesting(state, input, tag), check);
    return true;
  }
  const op = operation(DIGEST, WHOLE, EMPTY, EMPTY, data);
  op.tag = output;
  try {
    if (placeDigest(data) === 'now') {
      state.update(data);
      state.digestInto(output);
    } else await withSnapshot(op, signal, { run });
  } finally {
    state.destroy();
  }
}

function* digesting(state: State, data: Uint8Array, output: Uint8Array): Work<void> {
  const size = TURN_SLICE_BYTES.wasm;
  for (let at = 0; at < data.length; at += size) {
    state.update(data.subarray(at, at + size));
    yield;
  }
  state.digestInto(output);
}
