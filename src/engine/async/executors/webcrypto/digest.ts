// Hashes and HMAC on WebCrypto, which takes a message only as a whole.

import { EMPTY } from '../../../../base/bytes.js';
import { SHA256 } from '../../../abi.js';
import { DIGEST, WHOLE } from '../../../kernels/hash.js';
import { operation } from '../../../operation.js';
import { begin, type Digest, isPortable } from '../../../sync/hashing.js';
import { hasRoomToCapture } from '../../capture.js';
import { Gate } from '../../gate.js';
import { performInPieces } from '../../staging.js';
import { inTurns, type Work } from '../../turns.js';
import type { DigestExecutor } from '../types.js';
import {
  attempt,
  consume,
  HASH_NAMES,
  hasWebCrypto,
  importKey,
  LEAST_MESSAGE_BYTES,
} from './subtle.js';

/** The page waits while Chromium hashes the data or Firefox copies it: 10 to 25 ms for this much. */
const MOST_BYTES = 2 ** 24;
const SLICE_BYTES = 16384;

/** On x86, WebAssembly is as quick at SHA-384 and SHA-512 as Chromium is, and quicker than Firefox. */
function isQuicker({ hash, data }: Digest): boolean {
  if (data.length < LEAST_MESSAGE_BYTES || data.length > MOST_BYTES || !HASH_NAMES[hash.id])
    return false;
  return hash.id <= SHA256 || isPortable();
}

/** Tells whether WebCrypto has filled the output. */
async function digestByCall(request: Digest, check: () => void): Promise<boolean> {
  const [hash, data] = [HASH_NAMES[request.hash.id] as string, request.data as BufferSource];
  let call = () => crypto.subtle.digest(hash, data);
  if (request.key) {
    const key = await importKey(request.key, { name: 'HMAC', hash }, 'sign').catch(() => undefined);
    if (!key) return false;
    call = () => crypto.subtle.sign('HMAC', key, data);
  }
  const result = await attempt(call, check);
  if (result) consume(result, () => request.output.set(result));
  return result !== undefined;
}

function* digesting({ hash, key, data, output }: Digest): Work<void> {
  const state = begin(hash, key);
  try {
    for (let at = 0; at < data.length; at += SLICE_BYTES) {
      state.update(data.subarray(at, at + SLICE_BYTES));
      yield;
    }
    state.digestInto(output);
  } finally {
    state.destroy();
  }
}

const gate = /* @__PURE__ */ new Gate(() => 1, true);

export const digestOnWebCrypto: DigestExecutor = {
  accepts: (request) => hasWebCrypto() && isQuicker(request) && hasRoomToCapture(),
  run({ hash, key, data, output }, signal) {
    // As an operation, it has its arguments copied and watched as on our own engines.
    const op = operation(DIGEST, WHOLE, key ?? EMPTY, EMPTY, data);
    op.tag = output;
    op.tagLength = output.length;
    return performInPieces(op, signal, {
      gate,
      isLent: () => false,
      async run(own, { check }) {
        const request = { hash, key: key && own.key, data: own.input, output: own.tag ?? EMPTY };
        if (!(await digestByCall(request, check))) await inTurns(digesting(request), check);
        check();
        return true;
      },
    });
  },
};
