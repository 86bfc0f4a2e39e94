// Where an asynchronous call runs. Every threshold of that choice is in this file.

import type { EngineName } from '../backends/backend.js';

/** `now` is on this thread before the call returns, and `turns` on this thread afterwards. */
export type Place = 'now' | 'turns' | 'pool' | 'webcrypto' | 'worker';

export interface Host {
  readonly engine: EngineName;
  /** Whether the processor is known to have instructions for AES. */
  readonly hasAes: boolean;
  readonly hasWebCrypto: boolean;
  readonly hasWorkers: boolean;
}

export type Request = MessageRequest | ChunksRequest | DerivationRequest;

/** A whole message, or a `piece` that is left of one after its snapshot. */
interface MessageRequest {
  readonly kind: 'cipher' | 'aes' | 'mode' | 'hash' | 'wide hash';
  /** Of data and associated data. */
  readonly bytes: number;
  readonly isPiece: boolean;
  /** Whether WebCrypto has the algorithm. */
  readonly suitsWebCrypto: boolean;
  /** Whether it would add a snapshot to those that have reached `SNAPSHOT_LIMIT`. */
  readonly isOverLimit: boolean;
}

interface ChunksRequest {
  readonly kind: 'chunks';
  readonly bytes: number;
  readonly suitsWebCrypto: boolean;
}

interface DerivationRequest {
  readonly kind: 'derivation';
  readonly microseconds: number;
  /** The rounds of PBKDF2 if WebCrypto has its hash, and otherwise 0. */
  readonly webCryptoRounds: number;
  readonly isAbortable: boolean;
}

/** Putting off this much would cost as much as doing it. */
const INLINE_BYTES = 2048;
/** From here a job costs this thread less than the work would: twice as much for hardware AES. */
const POOL_BYTES = 2 ** 16;
/** What a socket delivers at a time, with the chunk that it completes, stays on this thread. */
const SOCKET_BYTES = 3 * 2 ** 16;

/** On less than this, a call of Firefox's WebCrypto takes longer than our kernels do. */
const WEBCRYPTO_PIECE_BYTES = 2 ** 14;
/** The same for a message, which must also be copied, have its key imported, and be wiped. */
const WEBCRYPTO_BYTES = 2 ** 16;
/** WebCrypto hashes only whole messages, and the page waits 10 to 25 ms for one of this length. */
const MOST_WEBCRYPTO_HASH_BYTES = 2 ** 24;

/** A snapshot of up to this length goes in a scratch buffer, and counts against the limit. */
export const SHORT_SNAPSHOT_BYTES: number = 2 ** 21;
/** Once so much waits, short calls are done at once, which slows a caller to the pace of the work. */
export const SNAPSHOT_LIMIT: number = 2 ** 26;

/** Fewer rounds take our kernels less time than a call of WebCrypto's does. */
const LEAST_WEBCRYPTO_ROUNDS = 500;
/** WebCrypto cannot be stopped, so a call with a signal leaves it no more than about a second. */
const MOST_ABORTABLE_ROUNDS = 2 ** 22;
/** The libraries behind WebCrypto count in signed 32-bit numbers. */
const MOST_WEBCRYPTO_ROUNDS = 2 ** 31 - 1;
/** Less is done before a Worker could start. */
const WORKER_MICROSECONDS = 4096;

export function place(request: Request, host: Host): Place {
  if (request.kind === 'chunks') return placeChunks(request, host);
  if (request.kind === 'derivation') return placeDerivation(request, host);
  return placeMessage(request, host);
}

function placeMessage(request: MessageRequest, host: Host): Place {
  const { kind, bytes, isPiece } = request;
  const here = isPiece ? 'turns' : 'now';
  if (bytes <= INLINE_BYTES || (request.isOverLimit && bytes <= SHORT_SNAPSHOT_BYTES)) return here;
  if (host.engine === 'native') {
    // A mode may make many calls for its bytes, and each of its pieces is placed in its own right.
    if (kind === 'mode') return 'pool';
    return bytes < POOL_BYTES * (kind === 'aes' && host.hasAes ? 2 : 1) ? here : 'pool';
  }
  if (!request.suitsWebCrypto || !host.hasWebCrypto) return 'turns';
  if (bytes < (isPiece ? WEBCRYPTO_PIECE_BYTES : WEBCRYPTO_BYTES)) return 'turns';
  // On x86, WebAssembly is as quick at SHA-384 and SHA-512 as Chromium is, and quicker than Firefox.
  if (kind === 'wide hash' && host.engine === 'wasm') return 'turns';
  const isHash = kind === 'hash' || kind === 'wide hash';
  return isHash && bytes > MOST_WEBCRYPTO_HASH_BYTES ? 'turns' : 'webcrypto';
}

function placeChunks({ bytes, suitsWebCrypto }: ChunksRequest, host: Host): Place {
  if (bytes <= (host.engine === 'native' ? SOCKET_BYTES : INLINE_BYTES)) return 'now';
  if (host.engine === 'native') return 'pool';
  const isOnWebCrypto = suitsWebCrypto && host.hasWebCrypto && bytes >= WEBCRYPTO_PIECE_BYTES;
  return isOnWebCrypto ? 'webcrypto' : 'turns';
}

function placeDerivation(request: DerivationRequest, host: Host): Place {
  if (host.engine === 'native') return 'pool';
  const rounds = host.hasWebCrypto ? request.webCryptoRounds : 0;
  const most = request.isAbortable ? MOST_ABORTABLE_ROUNDS : MOST_WEBCRYPTO_ROUNDS;
  if (rounds >= LEAST_WEBCRYPTO_ROUNDS && rounds <= most) return 'webcrypto';
  const isLong = request.microseconds >= WORKER_MICROSECONDS;
  return isLong && host.engine === 'wasm' && host.hasWorkers ? 'worker' : 'turns';
}

/**
 * How much of a message is done between two looks at the clock. The js engine is many times slower
 * at some modes, and at all of them until it is compiled.
 */
export const TURN_SLICE_BYTES: Record<EngineName, number> = {
  native: 65536,
  wasm: 16384,
  js: 4096,
};
