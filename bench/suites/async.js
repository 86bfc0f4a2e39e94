// Asynchronous calls: throughput on the thread pool, latency by size, and event-loop stalls.

import { gcm } from 'fleetcipher/aes';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { allocShared } from 'fleetcipher/utils';
import { equalsJoined, equalsStart, nodeCrypto } from '../openssl.js';
import { load } from '../peers/index.js';
import { onTwoThreads } from '../second-thread.js';
import { alternating, KiB, MiB, random, sizeName } from '../workload.js';

/** @typedef {import('../measure.js').Race} Race */
/** @typedef {import('../worker.js').Context} Context */

const { default: cryptoAsync } = await load('@ronomon/crypto-async');

const key = random(32);
const nonces = alternating(() => random(12));

/** The calls that are in flight at once in a row of throughput. */
const JOBS = 16;

/**
 * One unit of work: `count` calls at once. Gives the result of the last.
 *
 * @param {number} count @param {(turn: number, job: number) => unknown} call
 * @returns {import('../measure.js').Work}
 */
function together(count, call) {
  if (count === 1) return (turn) => call(turn, 0);
  return async (turn) =>
    (await Promise.all(Array.from({ length: count }, (_, job) => call(turn, job)))).at(-1);
}

/**
 * crypto-async's callback form, which works on the caller's buffers where they lie.
 *
 * @param {string} algorithm @param {boolean} isSealing
 * @param {Buffer} nonce @param {Buffer} input @param {Buffer} output
 */
function opensslAsync(algorithm, isSealing, nonce, input, output) {
  const length = input.length - (isSealing ? 0 : 16);
  const secrets = [key, 0, key.length, nonce, 0, nonce.length];
  const data = [input, 0, length, output, 0, nonce, 0, 0, isSealing ? output : input, length, 16];
  return new Promise((resolve, reject) => {
    const done = (/** @type {Error=} */ error) => (error ? reject(error) : resolve(output));
    cryptoAsync.cipher(algorithm, Number(isSealing), ...secrets, ...data, done);
  });
}

/** @param {number} length @param {boolean} isShared */
function buffer(length, isShared) {
  const bytes = isShared ? allocShared(length) : new Uint8Array(length);
  return Buffer.from(bytes.buffer);
}

/**
 * For each of `count` jobs: its input on each turn, and its output.
 *
 * @param {typeof chacha20poly1305} cipher @param {boolean} isSealing
 * @param {number} size @param {number} count @param {boolean} isShared
 */
function jobs(cipher, isSealing, size, count, isShared) {
  const plaintext = random(size);
  const source = alternating((turn) =>
    isSealing ? plaintext : cipher(key, nonces(turn)).encrypt(plaintext),
  );
  return Array.from({ length: count }, () => ({
    input: alternating((turn) => buffer(source(turn).length, isShared).fill(source(turn))),
    output: buffer(size + 64, isShared),
  }));
}

/**
 * `peer`, and the same in longer slices without a floor. A kernel may start woken threads on one
 * core and spread them only at its next tick, which is as long as a usual slice.
 *
 * @param {import('../measure.js').Peer} peer
 */
const andSustained = (peer) => [
  peer,
  { ...peer, name: `${peer.name}, 100 ms slices`, sliceMs: 100, floor: undefined, goal: undefined },
];

/** One message on all cores. @param {'encrypt' | 'decrypt'} method @returns {Race} */
function oneLongMessage(method) {
  const [{ input, output }] = jobs(chacha20poly1305, method === 'encrypt', 16 * MiB, 1, true);
  /** @param {number} turn */
  const cipher = (turn) => chacha20poly1305(key, nonces(turn));
  /** @type {import('../measure.js').Work} */
  const run = (turn) => cipher(turn)[method](input(turn), output);
  return {
    name: `chacha20poly1305 ${method}Async 1 x 16 MiB, shared`,
    bytes: 16 * MiB,
    run: (turn) => cipher(turn)[`${method}Async`](input(turn), output),
    isAsync: true,
    peers: andSustained({ name: 'our sync call', run, isAsync: true, floor: 1.5, goal: 1.9 }),
  };
}

/** @param {boolean} isSealing @param {boolean} isShared @returns {Race} */
function manyJobs(isSealing, isShared) {
  const all = jobs(chacha20poly1305, isSealing, MiB, JOBS, isShared);
  /** @param {'encrypt' | 'decrypt' | 'encryptAsync' | 'decryptAsync'} method */
  const ours = (method) =>
    together(JOBS, (turn, job) =>
      chacha20poly1305(key, nonces(turn))[method](all[job].input(turn), all[job].output),
    );
  const theirs = together(JOBS, (turn, job) => {
    const { input, output } = all[job];
    return opensslAsync('chacha20-poly1305', isSealing, nonces(turn), input(turn), output);
  });
  const method = isSealing ? 'encrypt' : 'decrypt';
  const calls = [0, 1].map((turn) =>
    all.map(({ input, output }) => ({ key, nonce: nonces(turn), input: input(turn), output })),
  );
  const peers = isShared
    ? [
        ...andSustained({ name: 'our sync call', run: ours(method), floor: 1.6, goal: 1.9 }),
        { name: 'sync, 2 threads', run: onTwoThreads(calls, method) },
      ]
    : andSustained({
        name: 'crypto-async',
        run: theirs,
        floor: 0.75,
        goal: 1,
        agrees: equalsStart,
      });
  return {
    name: `chacha20poly1305 ${method}Async ${JOBS} x 1 MiB, ${isShared ? 'shared' : 'ordinary'}`,
    bytes: JOBS * MiB,
    run: ours(`${method}Async`),
    isAsync: true,
    peers: peers.map((peer) => ({ ...peer, isAsync: true })),
  };
}

/**
 * With one call at a time this is latency, and with many it is throughput.
 *
 * @param {number} size @param {number} count @param {CryptoKey} webKey @returns {Race[]}
 */
function bySize(size, count, webKey) {
  const all = jobs(gcm, true, size, count, false);
  const input = /** @type {Buffer<ArrayBuffer>} */ (all[0].input(0));
  const name = `gcm encryptAsync ${count} x ${sizeName(size)}`;
  const shape = { bytes: count * size, isAsync: true };
  /** @param {string} peer @param {(nonce: Buffer, job: number) => unknown} call */
  const peer = (peer, call) => ({
    name: peer,
    run: together(count, (turn, job) => call(nonces(turn), job)),
    isAsync: true,
  });
  const web = peer('WebCrypto', (iv) =>
    crypto.subtle.encrypt({ name: 'AES-GCM', iv: new Uint8Array(iv) }, webKey, input),
  );
  const node = peer('node:crypto', (nonce) => nodeCrypto('aes-256-gcm', true, key, nonce, input));
  const pooled = peer('crypto-async', (nonce, job) =>
    opensslAsync('aes-256-gcm', true, nonce, input, all[job].output),
  );
  return [
    {
      ...shape,
      name,
      run: together(count, (turn) => gcm(key, nonces(turn)).encryptAsync(input)),
      peers: [
        { ...node, agrees: equalsJoined },
        {
          ...web,
          ...(size === 16 * MiB && { floor: 1, goal: 1.5 }),
          agrees: (ours, theirs) => Buffer.from(theirs).equals(ours),
        },
      ],
    },
    {
      ...shape,
      name: `${name} into output`,
      run: together(count, (turn, job) =>
        gcm(key, nonces(turn)).encryptAsync(input, all[job].output),
      ),
      peers: [{ ...pooled, agrees: equalsStart }],
    },
  ];
}

/**
 * The longest time between two passes of the event loop while `call` runs, its own start included.
 *
 * @param {() => Promise<unknown>} call @returns {Promise<number>} milliseconds
 */
async function longestStall(call) {
  let last = performance.now();
  let longest = 0;
  let isDone = false;
  const ticking = new Promise((resolve) => {
    setImmediate(function tick() {
      const now = performance.now();
      longest = Math.max(longest, now - last);
      last = now;
      if (isDone) resolve(undefined);
      else setImmediate(tick);
    });
  });
  await call().finally(() => {
    isDone = true;
  });
  await ticking;
  return longest;
}

/** @param {Context} context */
async function* stalls({ isWanted }) {
  const size = 256 * MiB;
  for (const [name, cipher] of Object.entries({ chacha20poly1305, gcm })) {
    const rows = ['encryptAsync', 'decryptAsync'].map((call) => `stall, ${name} ${call} 256 MiB`);
    if (!rows.some(isWanted)) continue;
    const plaintext = Buffer.alloc(size, 1);
    const sealed = new Uint8Array(size + 16);
    const opened = new Uint8Array(size);
    const { encryptAsync, decryptAsync } = cipher(key, nonces(0));
    const values = [
      await longestStall(() => encryptAsync(plaintext, sealed)),
      await longestStall(() => decryptAsync(sealed, opened)),
    ];
    if (!plaintext.equals(opened)) throw new Error(`${name} did not give the plaintext back`);
    yield* rows.map((row, i) => ({ name: row, value: values[i], unit: 'ms', floor: 20, goal: 2 }));
  }
}

/** @type {import('../worker.js').Suite} */
export default async function* (context) {
  if (context.isCapped) return;
  if (context.engine === 'native') {
    for (const isShared of [true, false]) {
      for (const isSealing of [true, false]) yield manyJobs(isSealing, isShared);
    }
    yield oneLongMessage('encrypt');
    yield oneLongMessage('decrypt');
    const webKey = await crypto.subtle.importKey('raw', key, 'AES-GCM', false, ['encrypt']);
    for (const size of [64, KiB, 16 * KiB, 128 * KiB, MiB]) {
      for (const count of [1, JOBS]) yield* bySize(size, count, webKey);
    }
    yield* bySize(16 * MiB, 1, webKey);
  }
  yield* stalls(context);
}
