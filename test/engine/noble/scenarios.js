// A use of each export that noble has too. A scenario takes the export, a source of arguments and
// the whole module, and returns all that a caller could observe.

import { seeded } from '../../support/bytes.js';

/** Arguments that repeat for the same seed. Now and then one has the wrong size or type. */
export function argumentsFrom(seed) {
  const { bytes, below } = seeded(seed);
  const pick = (...choices) => choices[below(choices.length)];
  /** At a random offset in its buffer. */
  const sound = (length, offset = below(4)) => bytes(offset + length).subarray(offset);
  // One fault at most, or the order of the checks would decide the error.
  const faultAt = below(12);
  let count = 0;
  function sized(...lengths) {
    const length = pick(...lengths);
    if (count++ !== faultAt) return sound(length);
    return pick(
      sound(length + 1),
      sound(length >> 1),
      sound(0),
      7,
      [1, 2],
      new Uint16Array(length),
    );
  }
  return {
    below,
    pick,
    sound,
    sized,
    words: (length) => new Uint32Array(bytes(4 * length).buffer),
    data: () => sized(below(40), 16 * below(9), below(700), 2040 + below(20)),
    aesKey: () => sized(16, 24, 32),
    aad: () => (below(3) === 0 ? undefined : sized(below(40))),
  };
}

/** The result of a call, or the class of its error. */
export function outcome(call) {
  const failed = (error) => ({ throws: error.name });
  try {
    const result = call();
    return result instanceof Promise ? result.catch(failed) : result;
  } catch (error) {
    return failed(error);
  }
}

/** Encrypts and decrypts, then decrypts an altered and a shortened ciphertext. */
const cipher =
  (argumentsOf, dataOf = (r) => r.data()) =>
  async (factory, r) => {
    const [args, data] = [argumentsOf(r), dataOf(r)];
    const sealed = await factory(...args).encrypt(data);
    const altered = sealed.slice();
    altered[r.below(sealed.length || 1)] ^= 1 << r.below(8);
    const results = [sealed];
    for (const input of [sealed, altered, sealed.slice(0, r.below(sealed.length || 1))]) {
      results.push(await outcome(() => factory(...args).decrypt(input)));
    }
    return [results, args, data];
  };

const xorStream = (keyLengths, nonceLength) => (xor, r) => {
  const [key, nonce, data] = [r.sized(...keyLengths), r.sized(nonceLength), r.data()];
  const output = r.pick(undefined, new Uint8Array(data.length ?? 0));
  return [xor(key, nonce, data, output, r.pick(undefined, 1, 2 ** 31, 2 ** 32 - 4)), output];
};

function subkey(derive, r) {
  const output = new Uint32Array(8);
  return [derive(r.words(4), r.words(8), r.words(4), output), output];
}

const mac = (keyOf) => (tag, r) => {
  const [key, first, second] = [keyOf(r), r.data(), r.data()];
  const [running, output] = [tag.create(key), new Uint8Array(16)];
  running.update(first).update(second).digestInto(output);
  return [tag(first, key), output, outcome(() => running.update(first))];
};

const generator = (seedLength, extraOf) => (create, r) => {
  const random = create(r.sized(seedLength), extraOf(r));
  const first = [random.randomBytes(r.below(200)), random.randomBytes(r.below(9), extraOf(r))];
  random.addEntropy(r.sound(seedLength), extraOf(r));
  return [first, random.randomBytes(r.below(200))];
};
const shortExtra = (r) => r.pick(undefined, r.sound(r.below(33)));

const padding = (r) => r.pick(undefined, {}, { disablePadding: true });
const withIv = cipher((r) => [r.aesKey(), r.sized(16)]);
const gcmSiv = cipher((r) => [r.sized(16, 32), r.sized(12), r.aad()]);

function aesInternals(unsafe, r) {
  const key = r.aesKey();
  const [forward, backward] = [unsafe.expandKeyLE(key), unsafe.expandKeyDecLE(key)];
  const counters = [r.sound(16, 0), r.sound(16, 0)];
  return [
    [forward, backward],
    unsafe.encrypt(forward, ...r.words(4)),
    unsafe.decrypt(backward, ...r.words(4)),
    unsafe.encryptBlock(forward, r.sound(16, 0)),
    unsafe.decryptBlock(backward, r.sound(16, 0)),
    unsafe.ctrCounter(forward, counters[0], r.sound(r.below(99), 0)),
    unsafe.ctr32(forward, r.pick(true, false), counters[1], r.sound(r.below(99), 0)),
    counters,
  ];
}

function ff1(create, r) {
  const radix = r.pick(2, 10, 26, 255, 256, 257, 65535);
  const digits = Array.from({ length: r.below(60) }, () => r.below(radix));
  const { encrypt, decrypt } = create(radix, r.aesKey(), r.aad());
  return [encrypt(digits), decrypt(digits)];
}

/** A cipher that shows its nonce, for the helpers that wrap one. */
const transparent = (key, nonce) => ({
  encrypt: (data) => Uint8Array.of(...key, ...nonce, ...data),
  decrypt: (data) => data.slice(key.length + nonce.length),
});

function managedNonce(manage, r) {
  const factory = manage(Object.assign(transparent.bind(), { nonceLength: 12 }));
  const [key, data] = [r.sound(4), r.sound(r.below(40))];
  const sealed = factory(key).encrypt(data);
  return [
    sealed.length,
    `${sealed.slice(0, 12)}` === `${sealed.slice(16, 28)}`,
    factory(key).decrypt(sealed),
  ];
}

/** A MAC that shows its key and how much it was given. */
function toyMac(key) {
  let count = 0;
  return {
    blockLen: 8,
    outputLen: 2,
    update(data) {
      count += data.length;
      return this;
    },
    digest: () => Uint8Array.of(key[0], count),
    destroy() {},
  };
}
const useMac = (tag, key, data) => [
  tag(data, key),
  tag.create(key).digest(),
  tag.outputLen,
  tag.blockLen,
];

/** Calls with the arguments that `argumentsOf` gives, and sees what became of them. */
const call = (argumentsOf) => (fn, r) => {
  const args = argumentsOf(r);
  return [fn(...args), args];
};
const value = (constant) => constant;
const oneArray = call((r) => [r.data()]);
const wordArray = call((r) => [r.words(r.below(5))]);
const word = call((r) => [r.words(1)[0]]);
const anything = call((r) => [
  r.pick(true, 0, 5, -1, 1.5, 2 ** 53, 'text', undefined, r.sound(3), [1]),
]);
const text = (r) => r.pick('', 'plain', 'żółć €', '😀\ud800', '\ufeffmark', 7);
const hexText = call((r) => [r.pick('', '00ff', 'AbCd', 'abc', 'zz', ' 0', '0x00', 7)]);
const twoViews = call((r) => {
  const whole = r.sound(20);
  return [0, 1].map(() => r.pick(whole, whole, r.sound(20)).subarray(r.below(10), 8 + r.below(12)));
});
const output = call((r) => [r.sound(r.below(24), r.pick(0, 1)), { outputLen: 16 }]);
const randomLength = (random, r) => random(r.pick(undefined, 0, 5, 65536)).length;

export const SCENARIOS = {
  chacha: {
    chacha20poly1305: cipher((r) => [r.sized(32), r.sized(12), r.aad()]),
    xchacha20poly1305: cipher((r) => [r.sized(32), r.sized(24), r.aad()]),
    chacha20orig: xorStream([16, 32], 8),
    chacha20: xorStream([32], 12),
    xchacha20: xorStream([32], 24),
    chacha8: xorStream([32], 12),
    chacha12: xorStream([32], 12),
    hchacha: subkey,
    rngChacha8: generator(32, () => undefined),
    rngChacha20: generator(32, () => undefined),
  },
  salsa: {
    xsalsa20poly1305: cipher((r) => [r.sized(32), r.sized(24)]),
    secretbox(secretbox, r) {
      const { seal, open } = secretbox(r.sized(32), r.sized(24));
      const sealed = seal(r.data());
      return [sealed, open(sealed), outcome(() => open(sealed.subarray(1)))];
    },
    salsa20: xorStream([16, 32], 8),
    xsalsa20: xorStream([32], 24),
    hsalsa: subkey,
  },
  aes: {
    gcm: cipher((r) => [r.aesKey(), r.sized(12, 12, 8, 16, 33), r.aad()]),
    gcmsiv: gcmSiv,
    siv: gcmSiv,
    aessiv: cipher((r) => [r.sized(32, 48, 64), ...Array.from({ length: r.below(4) }, r.data)]),
    ctr: withIv,
    cfb: withIv,
    cbc: cipher((r) => [r.aesKey(), r.sized(16), padding(r)]),
    ecb: cipher((r) => [r.aesKey(), padding(r)]),
    aeskw: cipher(
      (r) => [r.aesKey()],
      (r) => r.sized(8 * r.below(9)),
    ),
    aeskwp: cipher(
      (r) => [r.aesKey()],
      (r) => r.sized(r.below(70)),
    ),
    cmac: mac((r) => r.aesKey()),
    rngAesCtrDrbg128: generator(32, shortExtra),
    rngAesCtrDrbg256: generator(48, shortExtra),
    unsafe: aesInternals,
  },
  ff1: {
    FF1: ff1,
    BinaryFF1: cipher(
      (r) => [r.aesKey(), r.aad()],
      (r) => r.sized(r.below(20)),
    ),
  },
  _poly1305: {
    poly1305: mac((r) => r.sized(32)),
    Poly1305: (Mac, r) => new Mac(r.sized(32)).update(r.data()).digest(),
    wrapConstructorWithKey: (wrap, r) => useMac(wrap(toyMac), r.sound(32), r.sound(9)),
  },
  _polyval: {
    ghash: mac((r) => r.sized(16)),
    polyval: mac((r) => r.sized(16)),
    GHASH: (Mac, r) => new Mac(r.sized(16)).update(r.data()).digest(),
    Polyval: (Mac, r) => new Mac(r.sized(16)).update(r.data()).digest(),
  },
  webcrypto: {
    gcm: cipher((r) => [r.aesKey(), r.sized(12), r.aad()]),
    ctr: withIv,
    cbc: withIv,
    async utils({ encrypt, decrypt }, r) {
      const [key, iv] = [r.sound(32), r.sound(16)];
      const parameters = [
        { name: 'AES-CBC', length: 256 },
        { name: 'AES-CBC', iv },
      ];
      const sealed = await encrypt(key, ...parameters, r.sound(r.below(50)));
      return [sealed, await decrypt(key, ...parameters, sealed)];
    },
    randomBytes: randomLength,
    managedNonce,
    getWebcryptoSubtle: (get) => get() === crypto.subtle,
  },
  crypto: { crypto: (host) => host.subtle === crypto.subtle },
  utils: {
    Hash: (Hash) => new (class extends Hash {})() instanceof Hash,
    aarray: call((r) => [r.pick([], [1], 'text', r.sound(2)), 'list']),
    abool: call((r) => [r.pick(true, false, 0, undefined)]),
    abytes: call((r) => [r.sized(4), ...r.pick([], [4])]),
    aexists: call((r) => [
      { destroyed: r.below(3) === 0, finished: r.below(2) === 0 },
      r.pick(undefined, false),
    ]),
    ahash: call((r) => [
      r.pick(
        undefined,
        Object.assign(toyMac, { create: toyMac, outputLen: 2, blockLen: 8 }),
        value,
      ),
    ]),
    anumber: anything,
    aoutput: output,
    aoutput32: output,
    byteSwap: word,
    byteSwap32: wordArray,
    bytesToHex: oneArray,
    bytesToNumberBE: oneArray,
    bytesToUtf8: call((r) => [r.pick(r.sound(r.below(30)), new TextEncoder().encode(text(r)))]),
    checkOpts: call((r) => [{ a: 1, b: 2 }, r.pick({}, { b: 3, c: 4 }, undefined, 5)]),
    clean: call((r) => [r.sound(5), r.words(2)]),
    complexOverlapBytes: twoViews,
    concatBytes: call((r) => Array.from({ length: r.below(4) }, r.data)),
    copyBytes: oneArray,
    createView: wordArray,
    equalBytes: call((r) => [
      Uint8Array.of(1, r.below(2)),
      Uint8Array.of(1, 1, 0).subarray(0, 2 + r.below(2)),
    ]),
    getOutput: call((r) => [
      8,
      r.pick(undefined, r.sound(8), r.sound(7)),
      r.pick(undefined, false),
    ]),
    hexToBytes: hexText,
    hexToNumber: hexText,
    isAligned32: call((r) => [r.sound(4)]),
    isBytes: anything,
    isLE: value,
    managedNonce,
    nextTick: (tick) => tick(),
    numberToBytesBE: call((r) => [r.pick(0, 255, 256, 2n ** 64n - 1n, -1), r.pick(1, 8)]),
    overlapBytes: twoViews,
    randomBytes: randomLength,
    setBigUint64: call((r) => [
      new DataView(new ArrayBuffer(9)),
      1,
      BigInt(r.below(2 ** 40)),
      r.pick(true, false),
    ]),
    swap32IfBE: wordArray,
    swap8IfBE: word,
    toBytes: call((r) => [r.pick(text(r), r.sound(3))]),
    u32: call((r) => [r.sound(r.below(17), r.pick(0, 4))]),
    u64Lengths: call((r) => [r.below(2 ** 34), r.below(99), r.pick(true, false)]),
    u8: wordArray,
    utf8ToBytes: call((r) => [text(r)]),
    wrapCipher(wrap, r) {
      const factory = wrap({ blockSize: 1, nonceLength: 4 }, transparent.bind());
      const instance = factory(r.sized(2), r.sized(4));
      const sealed = instance.encrypt(r.sized(5));
      return [{ ...factory }, instance.decrypt(sealed), outcome(() => instance.encrypt(sealed))];
    },
    wrapMacConstructor: (wrap, r) => useMac(wrap(32, toyMac), r.sound(32), r.sound(9)),
  },
};
