// What report.cjs leaves out: stored data of each format, and the subpaths that need more of a host
// than JavaScript. With that file, it reaches every subpath that is not for Node alone.

import { gcm } from 'fleetcipher/aes';
import { ageDecrypt, ageEncrypt } from 'fleetcipher/age';
import { aegis256Encrypt } from 'fleetcipher/compat/aegis-aead';
import { createDecipheriv, createHmac } from 'fleetcipher/compat/node-crypto';
import { decryptCryptoJS } from 'fleetcipher/compat/openssl-enc';
import { crypto } from 'fleetcipher/crypto';
import { encryptor } from 'fleetcipher/incremental';
import { createPull } from 'fleetcipher/secretstream';
import { decryptBytes } from 'fleetcipher/stream';
import {
  base64ToBytes,
  bytesToBase64,
  bytesToHex,
  bytesToUtf8,
  concatBytes,
  hexToBytes,
  utf8ToBytes,
} from 'fleetcipher/utils';
import * as webcrypto from 'fleetcipher/webcrypto';

/** Gives the answer or the error of each call. ../support/subpaths.js has `given`, and judges. */
export async function otherAnswers(given) {
  const { text, passphrase } = given;
  const [key, nonce, data] = [hexToBytes(given.key), hexToBytes(given.nonce), utf8ToBytes(text)];
  const readers = {
    base64: () => base64ToBytes(given.base64),
    age: () => ageDecrypt(passphrase, hexToBytes(given.age)),
    armor: () => ageDecrypt(passphrase, given.armor),
    quotedArmor: () => ageDecrypt(passphrase, given.armor.replace(/^/gm, '> '), { lenient: true }),
    ownArmor: async () =>
      ageDecrypt(passphrase, await ageEncrypt(passphrase, text, { armor: true, workFactor: 2 })),
    cobblestone: () => decryptBytes(key, hexToBytes(given.cobblestone)),
    cryptoJS: () => decryptCryptoJS(passphrase, given.cryptoJS),
    secretstream: () =>
      createPull(key, hexToBytes(given.header)).pull(hexToBytes(given.chunk)).data,
    decipher() {
      const decipher = createDecipheriv('aes-256-ctr', key, key.subarray(16));
      return concatBytes(decipher.update(given.ctr, 'base64'), decipher.final());
    },
  };
  const writers = {
    base64: () => bytesToBase64(data),
    aegis: () => bytesToHex(aegis256Encrypt(data, new Uint8Array(), key, key, 32)),
    hmac: () => createHmac('sha256', passphrase).update(text).digest('base64'),
    incremental() {
      const pieces = encryptor(gcm, key, nonce);
      const first = pieces.update(data);
      const { ciphertext, tag } = pieces.final();
      return bytesToHex(concatBytes(first, ciphertext, tag));
    },
    webcrypto: async () => bytesToHex(await webcrypto.gcm(key, nonce).encrypt(data)),
    subtle: async () => bytesToHex(new Uint8Array(await crypto.subtle.digest('SHA-256', data))),
  };

  async function outcomes(calls, show) {
    const found = {};
    for (const [name, call] of Object.entries(calls)) {
      try {
        found[name] = show(await call());
      } catch (error) {
        found[name] = String(error);
      }
    }
    return found;
  }
  return { read: await outcomes(readers, bytesToUtf8), written: await outcomes(writers, String) };
}
