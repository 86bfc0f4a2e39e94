import { STATE_AT } from '../../engine/abi.js';
import { bytes } from '../memory.js';
import { type Core, deriveSubkey, matrix, STREAM_BYTES } from './stream.js';

/**
 * HChaCha20 or HSalsa20 with the caller's own constants. The views hold little-endian words, which
 * go straight to the matrix and from it, so that wiping the state leaves no copy of either key.
 */
export function subkey(
  core: Core,
  constants: DataView,
  key: DataView,
  input: DataView,
  output: DataView,
): void {
  const { places } = core;
  try {
    for (let i = 0; i < 4; i++) matrix[places[i]] = constants.getInt32(4 * i, true);
    for (let i = 0; i < 8; i++) matrix[places[4 + i]] = key.getInt32(4 * i, true);
    for (let i = 0; i < 4; i++) matrix[places[12 + i]] = input.getInt32(4 * i, true);
    deriveSubkey(core, 20);
    for (let i = 0; i < 8; i++) output.setInt32(4 * i, matrix[places[4 + i]], true);
  } finally {
    bytes.fill(0, STATE_AT, STATE_AT + STREAM_BYTES);
  }
}
