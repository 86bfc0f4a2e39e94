// What a keyring adds to `seal` and `open`.

import { open, seal } from 'fleetcipher';
import { keyring } from 'fleetcipher/keyring';
import { random } from '../workload.js';

/** A ring may take 1.3 times as long as `seal`. */
const TARGET = { floor: 0.77, goal: 0.95 };
const PREFIX_BYTES = 5;

const key = random(32);
const ring = keyring({ 1: random(32), 2: key }, { current: 2 });
const data = random(64);
const context = 'users.email:17';
const aad = Buffer.from(context);

/** What the ring gets, and what `seal` gets. @type {[string, any, Buffer | undefined][]} */
const CONTEXTS = [
  ['', undefined, undefined],
  [', context as bytes', aad, aad],
  [', context as text', context, aad],
];

/** @type {import('../worker.js').Suite} */
export default async function* () {
  for (const [label, ours, theirs] of CONTEXTS) {
    yield {
      name: `ring.seal, 64 B${label}`,
      bytes: 64,
      run: () => ring.seal(data, ours),
      peers: [
        {
          name: 'seal',
          run: () => seal(key, data, theirs),
          agrees: (a, b) =>
            data.equals(open(key, a.subarray(PREFIX_BYTES), theirs)) &&
            data.equals(open(key, b, theirs)),
          ...TARGET,
        },
      ],
    };
  }

  const [prefixed, plain] = [ring.seal(data, context), seal(key, data, aad)];
  yield {
    name: 'ring.open, 64 B, context as text',
    bytes: 64,
    run: () => ring.open(prefixed, context),
    peers: [{ name: 'open', run: () => open(key, plain, aad) }],
  };

  const text = data.toString('hex', 0, 32);
  const token = ring.sealText(text, context);
  const plainToken = () => Buffer.from(seal(key, Buffer.from(text), aad)).toString('base64url');
  const stored = plainToken();
  yield {
    name: 'ring.sealText, 64 B',
    bytes: 64,
    run: () => ring.sealText(text, context),
    peers: [
      {
        name: 'seal and Buffer',
        run: plainToken,
        agrees: (a) => ring.openText(a, context) === text,
      },
    ],
  };
  yield {
    name: 'ring.openText, 64 B',
    bytes: 64,
    run: () => ring.openText(token, context),
    peers: [
      {
        name: 'open and Buffer',
        run: () => Buffer.from(open(key, Buffer.from(stored, 'base64url'), aad)).toString(),
        agrees: (a, b) => a === b,
      },
    ],
  };
}
