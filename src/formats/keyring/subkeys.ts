// What a ring derives from each of its keys, so that no two uses share one:
//
//   subkey = HKDF-SHA-256(key, no salt, info = "fleetcipher/keyring/v1/" | use | 0x00 | label)
//
// No use has a zero byte in its name, so two infos are equal only if their uses and labels are.

import { joinBytes, wipedAfter } from '../../base/bytes.js';
import { sha256 } from '../../hash.js';
import { hkdf } from '../../kdf.js';
import { ascii } from '../text.js';
import { KEY_BYTES, type Keys } from './keys.js';

/** The same ids with new keys, which the caller wipes. Those of a flawed key are as flawed. */
export function subkeys(keys: Keys, use: 'derive' | 'index' | 'token', label?: Uint8Array): Keys {
  const start = ascii(`fleetcipher/keyring/v1/${use}\0`);
  const byId = new Map<number, Uint8Array>();
  wipedAfter(label ? joinBytes([start, label]) : start, (info) => {
    for (const [id, key] of keys.byId) byId.set(id, hkdf(sha256, key, null, info, KEY_BYTES));
  });
  return { byId, current: keys.current, unprefixed: [], flaw: keys.flaw };
}
