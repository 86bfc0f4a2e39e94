// A job on ordinary memory costs this thread a copy in, a copy out and a wipe. With AES
// instructions, the parallel modes take less time than those do, so another thread would only add
// to this one's work.

import * as abi from '../../../abi.js';
import { backendFor } from '../../../backends/select.js';
import type { Operation } from '../../../operation.js';
import { isShared } from '../../shared.js';

const QUICK: abi.Definition[] = [
  abi.GCM,
  abi.CTR,
  abi.ECB_ENCRYPT,
  abi.ECB_DECRYPT,
  abi.CBC_DECRYPT,
  abi.XTS_ENCRYPT,
  abi.XTS_DECRYPT,
  abi.AEGIS_128,
  abi.AEGIS_256,
];

/** Every processor at these levels has the instructions. */
const QUICK_LEVELS = ['avx2', 'avx512'];

export function outrunsCopying({ algorithm, input, output }: Operation): boolean {
  if (algorithm.plan || isShared(input) || isShared(output)) return false;
  return (
    QUICK.includes(algorithm.definition) && QUICK_LEVELS.includes(backendFor(algorithm.family).isa)
  );
}
