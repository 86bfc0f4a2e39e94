// What `place` is told: the facts of this host, and of an operation.

import { AEGIS, AES } from '../abi.js';
import type { EngineName } from '../backends/backend.js';
import { backendFor } from '../backends/select.js';
import { setting } from '../host.js';
import { dataLength, type Operation } from '../operation.js';
import { type Host, type Place, place } from './place.js';
import { isOverLimit } from './snapshot.js';

export function hostOf({ name, isa }: { name: EngineName; isa?: string }): Host {
  const isWeb = BUILD === 'web';
  return {
    engine: name,
    hasAes: isa === 'avx2' || isa === 'avx512',
    // An insecure origin has none. A user who has chosen an engine gets that one alone.
    hasWebCrypto: isWeb && !!globalThis.crypto?.subtle && !setting('FLEETCIPHER_ENGINE'),
    hasWorkers: isWeb && typeof Worker === 'function',
  };
}

/** Places a caller's operation, or else a piece of one that has its snapshot. */
export function placeOperation(op: Operation, isPiece: boolean, suitsWebCrypto = false): Place {
  const { algorithm } = op;
  const family = algorithm.plan ? undefined : algorithm.definition.family;
  const kernelKind = family === AES || family === AEGIS ? 'aes' : 'cipher';
  return place(
    {
      kind: algorithm.plan ? 'mode' : kernelKind,
      bytes: dataLength(op) + op.aad.length,
      isPiece,
      suitsWebCrypto,
      isOverLimit: !isPiece && isOverLimit(op.input),
    },
    hostOf(backendFor(algorithm.family)),
  );
}
