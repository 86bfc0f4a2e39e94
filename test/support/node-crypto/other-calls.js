// Random sequences of calls on hashes, and random calls of the other functions.

import assert from 'node:assert/strict';
import { IS_FOLLOWED } from './choices.js';

const WRONG_NAMES = ['', 'sha257', 'constructor', undefined, 256];
const WRONG_NUMBERS = [-1, 1.5, NaN, 2 ** 53, '8', null];
/** Earlier releases of Node derive a key of no bytes. */
const WRONG_LENGTHS = [...WRONG_NUMBERS, ...(IS_FOLLOWED ? [0, 0] : [])];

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
  if (!IS_FOLLOWED) return;
  const options = choose.mostly({ outputEncoding: output, outputLength }, 10, [null, []]);
  twins.call('hash', nameFor(name, choose), choose.data()[0], options);
}

export function deriving(twins, name, choose) {
  const { binary, below, mostly } = choose;
  const keylen = () => mostly(1 + below(100), 12, WRONG_LENGTHS);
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
    ...(IS_FOLLOWED && choose.oneIn(20) && { N: 4, cost: 4 }),
  });
}

export function argon2(twins, choose) {
  const { binary, below, mostly, pick } = choose;
  const number = (least) => mostly(least + below(3), 12, [0, least - 1, ...WRONG_NUMBERS]);
  const parameters = {
    message: binary(),
    nonce: mostly(choose.view(choose.bytes(8 + below(20)), true), 8, ['7 bytes', 'éééé', null]),
    parallelism: number(1),
    tagLength: number(pick([4, 63])),
    memory: number(pick([16, 24, 40])),
    passes: number(1),
    secret: pick([undefined, binary()]),
    associatedData: pick([undefined, binary()]),
  };
  const name = mostly(pick(['argon2d', 'argon2i', 'argon2id']), 15, WRONG_NAMES);
  twins.call('argon2Sync', name, mostly(parameters, 20));
}

export function keyObjects(twins, choose) {
  const { mostly, pick } = choose;
  const bytes = choose.bytes(1 + choose.length());
  const [value, encoding] = choose.spelled(bytes, true);
  const key = twins.create('createSecretKey', mostly(value, 8), encoding);
  key?.call('export', pick([undefined, {}, { format: 'jwk' }, { format: 'pem' }, 7, null]));
  key?.call('equals', pick([bytes, undefined]));
  const length = mostly(pick([128, 192, 256]), 2, [7, 8, 12, 2 ** 31, ...WRONG_NUMBERS]);
  const type = mostly(pick(['aes', 'hmac']), 8, WRONG_NAMES);
  const { value: theirs, ours } = twins.call('generateKeySync', type, mostly({ length }, 8));
  assert.equal(ours?.symmetricKeySize, theirs?.symmetricKeySize);
}

/** Only calls that leave nothing to chance. */
export function drawing(twins, choose) {
  const { mostly, pick } = choose;
  const min = pick([0, -5, 2 ** 53 - 2]);
  twins.call('randomInt', mostly(min, 4, [0.5, '8', null]), mostly(min + 1, 4, [min, 2 ** 53]));
  twins.call('randomInt', pick([1, 0, 2 ** 48, undefined, ...WRONG_NUMBERS]));
  twins.call('randomUUID', pick([null, 7, { disableEntropyCache: 1 }]));
  const [offset, size] = pick([[8], [0, 0], [2, 0], [9], [-1], [0, 9], [5, 4], ['1'], [0, NaN]]);
  twins.call(
    'randomFillSync',
    mostly(pick([Buffer.alloc(8), new Uint32Array(8)]), 8),
    offset,
    size,
  );
}

export function comparing(twins, choose) {
  const bytes = choose.bytes(choose.length());
  const other = choose.pick([bytes, choose.bytes(bytes.length), choose.bytes(choose.length())]);
  const [a, b] = [bytes, other].map((it) => choose.mostly(choose.view(it, true), 10, ['a', null]));
  twins.call('timingSafeEqual', a, b);
  twins.call('randomBytes', choose.pick([0, 0.5, -1, NaN, 2 ** 53, '8', null, undefined]));
}
