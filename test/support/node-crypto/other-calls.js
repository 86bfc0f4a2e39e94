// Random sequences of calls on hashes, and random calls of the other functions.

import { IS_NODE_20 } from './choices.js';

const WRONG_NAMES = ['', 'sha257', 'constructor', undefined, 256];
const WRONG_NUMBERS = [-1, 1.5, NaN, 2 ** 53, '8', null];
/** Later releases of Node refuse to derive nothing. */
const LEAST_KEY = IS_NODE_20 ? 0 : 1;

const nameFor = (name, choose) => choose.mostly(choose.anyCase(name), 15, WRONG_NAMES);

export function hashing(twins, name, choose) {
  const [key, encoding] = choose.oneIn(8)
    ? [choose.binary()]
    : choose.key(choose.bytes(1 + choose.length()));
  const outputLength = choose.mostly(undefined, 8, [32, 64, 5, ...WRONG_NUMBERS]);
  const isKeyed = choose.oneIn(2);
  const objects = [
    isKeyed
      ? twins.create('createHmac', nameFor(name, choose), key, { encoding })
      : twins.create('createHash', nameFor(name, choose), { outputLength }),
  ].filter(Boolean);
  const digest = (object) =>
    object.call('digest', choose.pick([undefined, 'buffer', 'utf9', 'hex', choose.encoding()]));
  for (let i = choose.below(8); i > 0 && objects.length > 0; i--) {
    const object = choose.pick(objects);
    if (choose.oneIn(8)) digest(object);
    else if (isKeyed || !choose.oneIn(5)) object.call('update', ...choose.data());
    else objects.push(...[object.create('copy')].filter(Boolean));
  }
  objects.forEach(digest);

  const output = choose.pick([
    undefined,
    'buffer',
    'utf9',
    7,
    choose.encoding(),
    choose.encoding(),
  ]);
  twins.call('hash', nameFor(name, choose), choose.data()[0], output);
}

export function deriving(twins, name, choose) {
  const { binary, below, mostly } = choose;
  const keylen = () => mostly(LEAST_KEY + below(100), 12, WRONG_NUMBERS);
  const iterations = mostly(1 + below(4), 10, [0, 2 ** 31, ...WRONG_NUMBERS]);
  twins.call('pbkdf2Sync', binary(), binary(), iterations, keylen(), nameFor(name, choose));

  const ikm = choose.oneIn(4) ? choose.key(choose.bytes(20))[0] : binary();
  const info = mostly(binary(), 10, [choose.bytes(1024), choose.bytes(1025)]);
  const length = mostly(keylen(), 12, [255 * 16, 255 * 64 + 1]);
  twins.call('hkdfSync', nameFor(name, choose), ikm, binary(), info, length);

  const [N, r, p] = choose.oneIn(2) ? ['N', 'r', 'p'] : ['cost', 'blockSize', 'parallelization'];
  twins.call('scryptSync', binary(), binary(), keylen(), {
    [N]: mostly(4 << below(3), 6, [1, 3, 2 ** 20, 2 ** 31, ...WRONG_NUMBERS]),
    [r]: mostly(1 + below(2), 6, [0, undefined, 2 ** 30, ...WRONG_NUMBERS]),
    [p]: mostly(1 + below(2), 6, [0, undefined, 2 ** 30, ...WRONG_NUMBERS]),
    // These lie on both sides of what the least costs take.
    maxmem: mostly(undefined, 3, [0, 895, 896, 1024, 1408, 2048, ...WRONG_NUMBERS]),
    ...(IS_NODE_20 && choose.oneIn(20) && { N: 4, cost: 4 }),
  });
}

export function comparing(twins, choose) {
  const bytes = choose.bytes(choose.length());
  const other = choose.pick([bytes, choose.bytes(bytes.length), choose.bytes(choose.length())]);
  const [a, b] = [bytes, other].map((it) => choose.mostly(choose.view(it, true), 10, ['a', null]));
  twins.call('timingSafeEqual', a, b);
  twins.call('randomBytes', choose.pick([0, 0.5, -1, NaN, 2 ** 53, '8', null, undefined]));
}
