// What a keyring adds to `seal` and `open`, and its text beside the usual code over node:crypto.

import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { open, seal } from 'fleetcipher';
import { keyring } from 'fleetcipher/keyring';
import { random } from '../workload.js';

const TARGET = { floor: 0.75, goal: 1 };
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

/** @param {string} text */
function sealWithNode(text) {
  const nonce = randomBytes(12);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(context));
  const pieces = [nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()];
  return Buffer.concat(pieces).toString('base64url');
}

/** @param {string} token */
function openWithNode(token) {
  const bytes = Buffer.from(token, 'base64url');
  const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12));
  decipher.setAAD(Buffer.from(context)).setAuthTag(bytes.subarray(-16));
  return decipher.update(bytes.subarray(12, -16), undefined, 'utf8') + decipher.final('utf8');
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine }) {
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

  const text = data.toString('hex', 0, 15);
  const [ours, theirs] = [ring.sealText(text, context), sealWithNode(text)];
  const peer = {
    name: 'node:crypto',
    ...(engine === 'native' && { floor: 1.8, goal: 4 }),
  };
  yield {
    name: 'ring.sealText, 30 B',
    bytes: 30,
    run: () => ring.sealText(text, context),
    peers: [
      {
        ...peer,
        run: () => sealWithNode(text),
        agrees: (a, b) => ring.openText(a, context) === openWithNode(b),
      },
    ],
  };
  yield {
    name: 'ring.openText, 30 B',
    bytes: 30,
    run: () => ring.openText(ours, context),
    peers: [{ ...peer, run: () => openWithNode(theirs), agrees: (a, b) => a === b }],
  };
}
