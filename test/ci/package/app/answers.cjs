// One call or more into every family. The tests run this on other implementations, then on the
// package in each host, and compare. It is CommonJS and uses no global, so that any host can run it.

/** A partial block, several blocks, and enough for the widest loops and the addon's direct path. */
const LENGTHS = [17, 200, 4999];

const bytes = (length, seed) => Uint8Array.from({ length }, (_, i) => seed + i * 7 + (i >> 8));
const hex = (array) => Array.from(array, (byte) => byte.toString(16).padStart(2, '0')).join('');

const AAD = bytes(21, 3);
const LONG_TAG = { tagLength: 32 };

/** Subpath, name, key length, nonce length, then the factory's other arguments. */
const AEADS = [
  ['chacha', 'chacha20poly1305', 32, 12, AAD],
  ['chacha', 'xchacha20poly1305', 32, 24, AAD],
  ['salsa', 'xsalsa20poly1305', 32, 24],
  ['aes', 'gcm', 32, 12, AAD],
  ['aes', 'gcm', 16, 20, AAD],
  ['aes', 'gcmsiv', 32, 12, AAD],
  ['aes', 'aessiv', 64, 16, AAD],
  ['aes', 'ccm', 24, 12, AAD],
  ['aegis', 'aegis128l', 16, 16, AAD, LONG_TAG],
  ['aegis', 'aegis256', 32, 32, AAD, LONG_TAG],
  ['aegis', 'aegis128x2', 16, 16, AAD],
  ['aegis', 'aegis128x4', 16, 16, AAD],
  ['aegis', 'aegis256x2', 32, 32, AAD],
  ['aegis', 'aegis256x4', 32, 32, AAD],
];
const MODES = [
  ['aes', 'ctr', 24, 16],
  ['aes', 'cbc', 32, 16],
  ['aes', 'cfb', 16, 16],
  ['aes', 'ofb', 32, 16],
  ['aes', 'xts', 64, 16],
];

function refusal(call) {
  try {
    call();
    return 'accepted';
  } catch {
    return 'refused';
  }
}

/** @param library the modules of the package, by subpath @returns {Record<string, string>} */
exports.answers = function answers(library) {
  const { chacha, salsa, aes, ff1, hash, kdf, _poly1305, _polyval } = library;
  const found = {};
  const key = bytes(32, 1);
  for (const length of LENGTHS) {
    const data = bytes(length, 9);
    for (const row of [...AEADS, ...MODES]) {
      const [subpath, name, keyLength, nonceLength, ...rest] = row;
      const cipher = library[subpath][name](bytes(keyLength, 1), bytes(nonceLength, 2), ...rest);
      const title = `${name}, key ${keyLength}, length ${length}`;
      const sealed = cipher.encrypt(data);
      found[title] = hex(sealed);
      found[`${title}, decrypted`] = hex(cipher.decrypt(sealed));
      sealed[length >> 1] ^= 1;
      if (AEADS.includes(row)) found[`${title}, altered`] = refusal(() => cipher.decrypt(sealed));
    }
    const others = {
      chacha20: chacha.chacha20(key, bytes(12, 2), data),
      salsa20: salsa.salsa20(key, bytes(8, 2), data),
      poly1305: _poly1305.poly1305(data, key),
      ghash: _polyval.ghash(data, bytes(16, 1)),
      polyval: _polyval.polyval(data, bytes(16, 1)),
      ecb: aes.ecb(key).encrypt(data),
      cfb8: aes.cfb8(key, bytes(16, 2)).encrypt(data.subarray(0, 200)),
      cmac: aes.cmac(data, key),
      aeskwp: aes.aeskwp(key).encrypt(data.subarray(0, 200)),
      sha1: hash.sha1(data),
      sha256: hash.sha256(data),
      sha512: hash.sha512(data),
      blake2b: hash.blake2b(data),
      hmac: hash.hmac(hash.sha384, key, data),
    };
    for (const name in others) found[`${name}, length ${length}`] = hex(others[name]);
  }
  // `sealMany` needs random bytes, which not every host has.
  const sealed = Array.from({ length: 19 }, (_, i) => {
    const nonce = bytes(24, i);
    return Uint8Array.of(
      ...nonce,
      ...chacha.xchacha20poly1305(key, nonce, AAD).encrypt(bytes(9 * i, i)),
    );
  });
  found.openMany = library.openMany(key, sealed, AAD).map(hex).join();
  found.base64 = library.utils.bytesToBase64(bytes(LENGTHS.at(-1), 6));
  const salt = bytes(16, 5);
  found.ff1 = ff1.FF1(10, key, salt).encrypt([3, 1, 4, 1, 5, 9, 2, 6, 5]).join('');
  found.hkdf = hex(kdf.hkdf(hash.sha256, key, salt, AAD, 70));
  found.pbkdf2 = hex(kdf.pbkdf2(hash.sha256, key, salt, { c: 5, dkLen: 40 }));
  found.scrypt = hex(kdf.scrypt(key, salt, { N: 16, r: 2, p: 2, dkLen: 40 }));
  found.argon2i = hex(kdf.argon2i(key, salt, { t: 3, m: 8, p: 1, dkLen: 32 }));
  found.argon2id = hex(kdf.argon2id(key, salt, { t: 1, m: 8, p: 1, dkLen: 32 }));
  return found;
};

/** The same for calls that return promises. The message is long enough to leave the main thread. */
exports.asyncAnswers = async function asyncAnswers({ chacha, hash, kdf }) {
  const [key, nonce] = [bytes(32, 1), bytes(24, 2)];
  const data = new Uint8Array(140_000).fill(5);
  const cipher = chacha.xchacha20poly1305(key, nonce);
  const sealed = await cipher.encryptAsync(data);
  return {
    'tag, async': hex(sealed.subarray(-16)),
    'opened, async': hex((await cipher.decryptAsync(sealed)).subarray(-16)),
    'hash, async': hex(await hash.hashAsync(hash.sha256, data.subarray(0, 70_000))),
    'scrypt, async': hex(await kdf.scryptAsync(key, nonce, { N: 64, r: 8, p: 1, dkLen: 32 })),
  };
};

Object.assign(exports, { bytes, hex });
