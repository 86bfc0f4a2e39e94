// The unauthenticated modes of AES: from a call to its job.

import { addTo } from '../../base/block.js';
import { wipe } from '../../base/bytes.js';
import { overLimit, wrongValue } from '../../base/errors.js';
import { DECRYPT, ENCRYPT, KEY, START, XOR } from '../../engine/abi.js';
import { CTR } from '../../engine/kernels/aes.js';
import type { Kernel } from '../../engine/operation.js';
import { type Algorithm, operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import { counting, expandForward } from '../../modes/parts.js';
import { hasEqualHalves, XTS } from '../../modes/xts.js';
import { checkFlag, outputFor } from '../check.js';
import { type ModeParts, PARTS } from '../incremental/parts.js';
import { keystream } from '../keystream.js';
import type { CipherParams, Keystream } from '../types.js';
import { checkAesKey, checkBlock } from './check.js';
import { type Call, defineCipher, type Job } from './cipher.js';
import { decryptPadded, encryptPadded } from './padded.js';

const WITH_NONCE: CipherParams = { blockSize: 16, nonceLength: 16 };

/** The data and the result have one length. */
function sameLength(algorithm: Algorithm, call: Call): Job {
  const { key, nonce, data } = call;
  const step = algorithm === CTR ? XOR : call.isEncrypting ? ENCRYPT : DECRYPT;
  const output = outputFor(data.length, call.output);
  return { op: operation(algorithm, KEY | START | step, key, nonce, data, output) };
}

function withParts<Factory>(factory: object, parts: Omit<ModeParts, 'perform'>): Factory {
  return Object.assign(factory, { [PARTS]: { perform, ...parts } }) as Factory;
}

export function defineStreamMode<Factory>(algorithm: Kernel): Factory {
  const prepare = (call: Call): Job => sameLength(algorithm, call);
  const factory: object = defineCipher(WITH_NONCE, () => prepare);
  const directions = { encryption: algorithm, decryption: algorithm };
  return withParts(factory, { ...directions, hasNonce: true, takesWholeBlocks: false });
}

export function defineBlockMode<Factory>(
  name: 'cbc' | 'ecb',
  encryption: Kernel,
  decryption: Kernel,
): Factory {
  const hasNonce = name === 'cbc';
  const prepare = (isPadded: boolean) => (call: Call) => {
    const { isEncrypting, data } = call;
    if (isPadded && isEncrypting) return encryptPadded(encryption, call);
    if (data.length % 16) throw wrongValue('data', 'a multiple of 16 bytes', data.length);
    if (isPadded) return decryptPadded(decryption, call);
    return sameLength(isEncrypting ? encryption : decryption, call);
  };
  const [padded, unpadded] = [prepare(true), prepare(false)];
  const factory: object = defineCipher(
    hasNonce ? WITH_NONCE : { blockSize: 16 },
    ({ disablePadding }) => (checkFlag(disablePadding, 'disablePadding') ? unpadded : padded),
    { optionNames: ['disablePadding'] },
  );
  return withParts(factory, { encryption, decryption, hasNonce, takesWholeBlocks: true });
}

/** SP 800-38E allows a data unit 2^20 blocks. */
const XTS_LIMIT = 2 ** 24;

function prepareXts(call: Call): Job {
  const { key, data } = call;
  if (data.length < 16) throw wrongValue('data', 'at least 16 bytes', data.length);
  if (data.length > XTS_LIMIT) throw overLimit('data', `${XTS_LIMIT} bytes`, data.length);
  if (call.isEncrypting && hasEqualHalves(key)) {
    throw wrongValue('key', 'two different halves', 'equal ones');
  }
  return sameLength(XTS, call);
}

export function defineXts<Factory>(): Factory {
  return defineCipher(WITH_NONCE, () => prepareXts, { keyLengths: [32, 64] });
}

export function counterKeystream(key: Uint8Array, counterBlock: Uint8Array): Keystream {
  checkAesKey(key);
  const first = new Uint8Array(checkBlock(counterBlock, 'counterBlock'));
  const keyed = { key: expandForward(key), steps: 0 };
  return keystream({
    // The counter wraps around, and the stream ends before it repeats.
    length: 16n << 128n,
    apply(position, input, output) {
      const counter = first.slice();
      for (let end = 16, blocks = position >> 4n; blocks > 0; end -= 4, blocks >>= 32n) {
        addTo(counter, Number(blocks & 0xffffffffn), 0, end);
      }
      perform(counting(keyed, counter, input, output));
    },
    destroy: () => wipe(keyed.key),
  });
}
