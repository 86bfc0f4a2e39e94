import * as aegis from 'fleetcipher/aegis';
import * as aes from 'fleetcipher/aes';
import * as chacha from 'fleetcipher/chacha';

const library = { ...aegis, ...aes, ...chacha };
const AES_KEYS = [16, 24, 32];

function entry(name, keyLengths, inNode, more) {
  const factory = library[name];
  const nonceLengths = [factory.nonceLength ?? 0];
  const options = factory.tagLength ? [{}] : [undefined];
  const isAead = 'tagLength' in factory;
  return { name, factory, keyLengths, nonceLengths, options, isAead, inNode, ...more };
}

const aesMode = (name, more) =>
  entry(name, AES_KEYS, (key) => `aes-${8 * key.length}-${name}`, more);
const PADDED = { options: [undefined, { disablePadding: true }], takesWholeBlocks: true };

/** Every cipher that takes pieces. `inNode` gives its name in node:crypto. */
export const ONE_PASS = [
  aesMode('gcm', {
    nonceLengths: [12, 12, 8, 16, 77],
    options: [{}, { tagLength: 12 }, { tagLength: 4, allowShortTag: true }],
  }),
  entry('xaes256gcm', [32]),
  entry('chacha20poly1305', [32], () => 'chacha20-poly1305'),
  entry('xchacha20poly1305', [32]),
  ...Object.keys(aegis).map((name) =>
    entry(name, [library[name].nonceLength], undefined, { options: [{}, { tagLength: 32 }] }),
  ),
  aesMode('cbc', PADDED),
  aesMode('ecb', PADDED),
  ...['cfb', 'cfb8', 'ctr', 'ofb'].map((name) => aesMode(name)),
];

/** The one-shot cipher for the arguments of `encryptor`. */
export function oneShot(factory, key, nonce, options) {
  if (!factory.tagLength) return nonce ? factory(key, nonce, options) : factory(key, options);
  const { aad, ...rest } = options ?? {};
  return factory(key, nonce, aad, rest);
}

/** Arguments for `encryptor`, from a source of `seeded`. */
export function argumentsFor({ factory, keyLengths, nonceLengths, options, isAead }, random) {
  const pick = (list) => list[random.below(list.length)];
  const nonceLength = pick(nonceLengths);
  const aad = random.bytes(pick([0, 5, 16, 131, 3000]));
  return [
    factory,
    random.bytes(pick(keyLengths)),
    nonceLength ? random.bytes(nonceLength) : null,
    isAead ? { ...pick(options), aad } : pick(options),
  ];
}
