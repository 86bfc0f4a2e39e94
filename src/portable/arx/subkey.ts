import { STATE_AT } from '../../engine/abi.js';
import { bytes } from '../memory.js';
import { type Core, deriveSubkey, matrix, STREAM_BYTES } from './stream.js';

/** HChaCha20 or HSalsa20 with the caller's own constants. */
export function subkey(core: Core, words: readonly number[]): number[] {
  for (let i = 0; i < 16; i++) matrix[core.places[i]] = words[i];
  deriveSubkey(core, 20);
  const result = core.places.slice(4, 12).map((place) => matrix[place]);
  bytes.fill(0, STATE_AT, STATE_AT + STREAM_BYTES);
  return result;
}
