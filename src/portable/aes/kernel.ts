import type { Header } from '../../base/header.js';
import { KEY_AT, NONCE_AT } from '../../engine/abi.js';
import type { PortableCipher } from '../driver.js';
import { expandNarrow } from './schedule.js';
import { CHAIN_AT, copyBlock, KEY_BYTES, STATE_BYTES, wipeBeyondKey } from './state.js';

function setKey({ keyLength }: Header): void {
  expandNarrow(KEY_AT, keyLength);
  wipeBeyondKey();
}

/** A kernel with an AES key. Unless `steps` says otherwise, its nonce and tag are the chain. */
export function aesKernel(steps: Partial<PortableCipher>): PortableCipher {
  return {
    keyBytes: KEY_BYTES,
    stateBytes: STATE_BYTES,
    setKey,
    start: () => copyBlock(CHAIN_AT, NONCE_AT),
    finish: (at) => copyBlock(at, CHAIN_AT),
    ...steps,
  };
}
