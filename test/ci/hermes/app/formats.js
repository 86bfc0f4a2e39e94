import { openAsync, seal } from 'fleetcipher';
import { ageDecrypt, ageEncrypt } from 'fleetcipher/age';
import { decryptBytes, encryptBytes } from 'fleetcipher/stream';
import { bytesToHex, hexToBytes } from 'fleetcipher/utils';

/** Opens what Node wrote in each format, and writes it again for Node to open. */
export async function rewrite({ key: keyHex, passphrase, sealed, cobblestone, armored }) {
  const key = hexToBytes(keyHex);
  const data = await ageDecrypt(passphrase, armored);
  return {
    sealed: bytesToHex(seal(key, await openAsync(key, hexToBytes(sealed)))),
    cobblestone: bytesToHex(encryptBytes(key, decryptBytes(key, hexToBytes(cobblestone)))),
    armored: await ageEncrypt(passphrase, data, { workFactor: 4, armor: true }),
  };
}
