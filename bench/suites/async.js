// Asynchronous calls: sustained throughput with the event loop's share, and the longest stalls.

import { performance } from 'node:perf_hooks';
import { gcm } from 'fleetcipher/aes';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { hashAsync, hmac, hmacAsync, sha256 } from 'fleetcipher/hash';
import { allocShared } from 'fleetcipher/utils';
import { median, medians } from '../measure.js';
import { load } from '../peers/index.js';
import { MiB, random } from '../workload.js';

/** @typedef {import('../worker.js').Context} Context */
/** One call. Each of those in flight has its own `lane`. @typedef {(lane: number) => Promise<Uint8Array>} Call */

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {number} size
 * @property {number} lanes the calls in flight
 * @property {Call} run
 * @property {{ name: string, run: Call, floor?: number, goal?: number }[]} peers
 * @property {number} [mostLoop] the event loop's share, in percent
 */

/** crypto-async needs Node's OpenSSL. Elsewhere the yardstick is our own call on this thread. */
const IS_NODE = !process.versions.bun && !process.versions.deno;
const cryptoAsync = IS_NODE && (await load('@ronomon/crypto-async')).default;
const SYNCHRONOUS = 'our synchronous call';

const [key, nonce] = [random(32), random(12)];
const IN_FLIGHT = 8;
const [WARM_UP_MS, SUSTAINED_MS, PAIRS] = [50, 250, 7];

/** @param {Call} call @param {number} lanes @param {number} milliseconds */
async function sustain(call, lanes, milliseconds) {
  const before = performance.eventLoopUtilization();
  const start = performance.now();
  let calls = 0;
  /** @param {unknown} _ @param {number} lane */
  async function keepBusy(_, lane) {
    for (; performance.now() < start + milliseconds; calls++) await call(lane);
  }
  await Promise.all(Array.from({ length: lanes }, keepBusy));
  const ns = ((performance.now() - start) * 1e6) / calls;
  return { ns, loop: 100 * performance.eventLoopUtilization(before).utilization };
}

/** @param {Row} row @param {Context} context */
async function* compare({ name, size, lanes, run, peers, mostLoop }, { isWanted }) {
  if (!isWanted(name)) return;
  const loops = [];
  for (const peer of peers) {
    const expected = Buffer.from(await run(0));
    if (!expected.equals(await peer.run(0))) throw new Error(`${name}: ${peer.name} differs`);
    for (const call of [run, peer.run]) await sustain(call, lanes, WARM_UP_MS);
    const pairs = [];
    while (pairs.length < PAIRS) {
      const ours = await sustain(run, lanes, SUSTAINED_MS);
      pairs.push([ours.ns, (await sustain(peer.run, lanes, SUSTAINED_MS)).ns]);
      loops.push(ours.loop);
    }
    yield {
      name,
      bytes: size,
      peer: peer.name,
      floor: peer.floor,
      goal: peer.goal,
      ...medians(pairs),
    };
  }
  // Only Node measures it.
  if (!mostLoop || !IS_NODE) return;
  yield { name: `event loop, ${name}`, value: median(loops), unit: '%', floor: mostLoop };
}

/** crypto-async's callback form. @param {string} method @param {unknown[]} args @param {Buffer} target */
function viaCallback(method, args, target) {
  return new Promise((resolve, reject) => {
    const done = (/** @type {Error=} */ error) => (error ? reject(error) : resolve(target));
    cryptoAsync[method](...args, done);
  });
}

/** @param {string} algorithm @param {boolean} isSealing @param {Buffer} input @param {Buffer} output */
function opensslCipher(algorithm, isSealing, input, output) {
  const length = input.length - (isSealing ? 0 : 16);
  const secrets = [key, 0, key.length, nonce, 0, nonce.length];
  const data = [input, 0, length, output, 0, nonce, 0, 0, isSealing ? output : input, length, 16];
  const result = output.subarray(0, length + (isSealing ? 16 : 0));
  return viaCallback('cipher', [algorithm, Number(isSealing), ...secrets, ...data], result);
}

/** For each kind of call: the floor, the goal and the event loop's most. */
const CIPHERS = [
  {
    name: 'chacha20poly1305',
    cipher: chacha20poly1305,
    algorithm: 'chacha20-poly1305',
    targets: { new: [0.85, 1.3, 60], output: [0.85, 1.1], shared: [1.15, 1.35, 25] },
  },
  {
    name: 'gcm',
    cipher: gcm,
    algorithm: 'aes-256-gcm',
    targets: { new: [1.1, 1.5, 75], output: [0.85, 1.1], shared: [1.5, 1.8, 25] },
  },
];

const LABELS = { new: 'new result', output: 'into output', shared: 'allocShared' };

/**
 * Where we make a new result, so does the peer.
 *
 * @param {(typeof CIPHERS)[number]} entry @param {boolean} isSealing @param {keyof typeof LABELS} kind
 * @param {number} size @param {number} lanes @returns {Promise<Row>}
 */
async function cipherRow({ name, cipher, algorithm, targets }, isSealing, kind, size, lanes) {
  const source = isSealing ? random(size) : cipher(key, nonce).encrypt(random(size));
  /** @param {number} length */
  const buffers = (length) =>
    Array.from({ length: lanes }, () =>
      kind === 'shared' ? Buffer.from(allocShared(length).buffer) : Buffer.alloc(length),
    );
  const inputs = buffers(source.length).map((input) => input.fill(source));
  const outputs = kind === 'new' ? [] : buffers(size + 64);
  const method = isSealing ? 'encryptAsync' : 'decryptAsync';
  const [floor, goal, mostLoop] = lanes === 1 ? [1.2, 2.5] : targets[kind];
  /** @type {Call} */
  const pooled = (lane) =>
    opensslCipher(
      algorithm,
      isSealing,
      inputs[lane],
      outputs[lane] ?? Buffer.allocUnsafe(size + 64),
    );
  /** @type {Call} */
  const inline = async (lane) =>
    cipher(key, nonce)[isSealing ? 'encrypt' : 'decrypt'](inputs[lane], outputs[lane]);
  const peers = [
    IS_NODE
      ? { name: 'crypto-async', run: pooled, floor, goal }
      : { name: SYNCHRONOUS, run: inline },
  ];
  if (cipher === gcm && kind === 'new' && lanes > 1) {
    const convert = await webCrypto(isSealing);
    peers.push({ name: 'WebCrypto', run: (lane) => convert(inputs[lane]), floor: 1.7, goal: 2.5 });
  }
  return {
    name: `${name} ${method}, ${size / MiB} MiB, ${lanes} in flight, ${LABELS[kind]}`,
    size,
    lanes,
    run: (lane) => cipher(key, nonce)[method](inputs[lane], outputs[lane]),
    peers,
    mostLoop,
  };
}

/** @param {boolean} isSealing @returns {Promise<(input: Uint8Array) => Promise<Uint8Array>>} */
async function webCrypto(isSealing) {
  const method = isSealing ? 'encrypt' : 'decrypt';
  const imported = await crypto.subtle.importKey('raw', key, 'AES-GCM', false, [method]);
  const params = { name: 'AES-GCM', iv: new Uint8Array(nonce) };
  return async (input) =>
    new Uint8Array(
      await crypto.subtle[method](params, imported, /** @type {BufferSource} */ (input)),
    );
}

/** @param {boolean} isKeyed @returns {Row} */
function hashRow(isKeyed) {
  const inputs = Array.from({ length: IN_FLIGHT }, () => random(MiB));
  /** @type {Call} */
  function pooled(lane) {
    const target = Buffer.alloc(32);
    const args = [
      'sha256',
      ...(isKeyed ? [key, 0, key.length] : []),
      inputs[lane],
      0,
      MiB,
      target,
      0,
    ];
    return viaCallback(isKeyed ? 'hmac' : 'hash', args, target);
  }
  /** @type {Call} */
  const inline = async (lane) => (isKeyed ? hmac(sha256, key, inputs[lane]) : sha256(inputs[lane]));
  return {
    name: `sha256 ${isKeyed ? 'hmacAsync' : 'hashAsync'}, 1 MiB, ${IN_FLIGHT} in flight`,
    size: MiB,
    lanes: IN_FLIGHT,
    run: (lane) =>
      isKeyed ? hmacAsync(sha256, key, inputs[lane]) : hashAsync(sha256, inputs[lane]),
    peers: [
      IS_NODE
        ? { name: 'crypto-async', run: pooled, floor: 0.8, goal: 1 }
        : { name: SYNCHRONOUS, run: inline },
    ],
    mostLoop: 40,
  };
}

/**
 * How long `call` takes to return its promise, and the longest time between two passes of the event
 * loop from then until that settles, in milliseconds.
 *
 * @param {() => Promise<unknown>} call
 */
async function stallsOf(call) {
  const start = performance.now();
  const promise = call();
  let last = performance.now();
  const atCall = last - start;
  let longest = 0;
  let ticker = setImmediate(function tick() {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
    ticker = setImmediate(tick);
  });
  await promise.finally(() => clearImmediate(ticker));
  return { atCall, longest: Math.max(longest, performance.now() - last) };
}

/** @param {Context} context */
async function* stalls({ isWanted, engine }) {
  const size = 256 * MiB;
  const [snapshot, stall] = ['snapshot of gcm, 256 MiB', 'longest stall after a snapshot, 256 MiB'];
  if (![snapshot, stall].some(isWanted)) return;
  const data = Buffer.alloc(size, 1);
  const cipher = engine === 'native' ? gcm : chacha20poly1305;
  const encrypt = () => cipher(key, nonce).encryptAsync(data);
  const ours = await stallsOf(encrypt);
  const sealed = cipher(key, nonce).encrypt(data);
  const opening = await stallsOf(() => cipher(key, nonce).decryptAsync(sealed, data));
  const value = Math.max(ours.longest, opening.longest);
  yield { name: stall, value, unit: 'ms', floor: 20, goal: 2 };
  if (engine !== 'native') return;
  const convert = await webCrypto(true);
  const pairs = [];
  while (pairs.length < PAIRS) {
    const pair = [await stallsOf(encrypt), await stallsOf(() => convert(data))];
    pairs.push(pair.map(({ atCall }) => 1e6 * atCall));
  }
  yield { name: snapshot, bytes: size, peer: 'WebCrypto', floor: 1, goal: 6, ...medians(pairs) };
}

/** @type {import('../worker.js').Suite} */
export default async function* (context) {
  if (context.engine === 'native') {
    for (const entry of CIPHERS) {
      for (const isSealing of [true, false]) {
        for (const kind of /** @type {const} */ (['new', 'output', 'shared'])) {
          yield* compare(await cipherRow(entry, isSealing, kind, MiB, IN_FLIGHT), context);
        }
        yield* compare(await cipherRow(entry, isSealing, 'new', 16 * MiB, 1), context);
      }
    }
    for (const isKeyed of [false, true]) yield* compare(hashRow(isKeyed), context);
  }
  yield* stalls(context);
}
