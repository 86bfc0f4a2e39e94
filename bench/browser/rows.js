// What is measured in a browser. Each side imports its key in every call.

import { cbc, ctr, gcm } from 'fleetcipher/aes';
import { hashAsync, hmacAsync, sha256, sha512 } from 'fleetcipher/hash';
import { argon2id, argon2idAsync, pbkdf2Async, scrypt, scryptAsync } from 'fleetcipher/kdf';
import { encryptedSize, encryptStream } from 'fleetcipher/stream';
import { randomBytes } from 'fleetcipher/utils';
import { median } from '../measure.js';

/** @typedef {import('../measure.js').Race} Race */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const KiB = 1024;
const MiB = 1024 * KiB;
const { subtle } = crypto;
const [key, salt] = [randomBytes(32), randomBytes(16)];
const long = ctr(key, salt).encrypt(new Uint8Array(16 * MiB));

/** @param {AlgorithmIdentifier | HmacImportParams} algorithm @param {KeyUsage} usage */
const imported = (algorithm, usage) => subtle.importKey('raw', key, algorithm, false, [usage]);

/** @param {number} length @param {number} turn */
const nonceFor = (length, turn) => new Uint8Array(length).fill(turn & 1);

/**
 * @param {string} name @param {number} bytes @param {(turn: number) => Promise<unknown>} run
 * @param {(turn: number) => Promise<ArrayBuffer>} peer @param {boolean} hasFloor @returns {Race}
 */
function againstWebCrypto(name, bytes, run, peer, hasFloor) {
  /** @param {number} turn */
  const theirs = async (turn) => new Uint8Array(await peer(turn));
  const target = hasFloor ? { floor: 0.85, goal: 1 } : {};
  const peers = [{ name: 'WebCrypto', isAsync: true, run: theirs, ...target }];
  return { name, bytes, run, isAsync: true, peers };
}

const MODES = [
  { mode: 'gcm', factory: gcm, name: 'AES-GCM' },
  { mode: 'cbc', factory: cbc, name: 'AES-CBC' },
  { mode: 'ctr', factory: ctr, name: 'AES-CTR' },
];

/** @param {Bytes} data @param {string} size @returns {Generator<Race>} */
function* messageRaces(data, size) {
  const isLong = data === long;
  for (const { mode, factory, name } of MODES) {
    /** @param {number} turn */
    const nonce = (turn) => nonceFor(mode === 'gcm' ? 12 : 16, turn);
    /** @param {number} turn */
    const params = (turn) => ({ name, iv: nonce(turn), counter: nonce(turn), length: 128 });
    yield againstWebCrypto(
      `aes-256-${mode} encryptAsync, ${size}`,
      data.length,
      (turn) => factory(key, nonce(turn)).encryptAsync(data),
      async (turn) => subtle.encrypt(params(turn), await imported(name, 'encrypt'), data),
      isLong && mode !== 'ctr',
    );
    if (mode === 'ctr') continue;
    const sealed = factory(key, nonce(0)).encrypt(data);
    yield againstWebCrypto(
      `aes-256-${mode} decryptAsync, ${size}`,
      data.length,
      () => factory(key, nonce(0)).decryptAsync(sealed),
      async () => subtle.decrypt(params(0), await imported(name, 'decrypt'), sealed),
      isLong,
    );
  }
  for (const hash of [sha256, sha512]) {
    const bits = 8 * hash.outputLen;
    yield againstWebCrypto(
      `sha${bits} hashAsync, ${size}`,
      data.length,
      () => hashAsync(hash, data),
      () => subtle.digest(`SHA-${bits}`, data),
      isLong && hash === sha256,
    );
  }
  yield againstWebCrypto(
    `sha256 hmacAsync, ${size}`,
    data.length,
    () => hmacAsync(sha256, key, data),
    async () =>
      subtle.sign('HMAC', await imported({ name: 'HMAC', hash: 'SHA-256' }, 'sign'), data),
    false,
  );
}

/** Gives the length of what comes out. @param {TransformStream} stream */
async function pipeThrough({ readable, writable }) {
  async function write() {
    const writer = writable.getWriter();
    for (let at = 0; at < long.length; at += 64 * KiB) {
      await writer.write(long.subarray(at, at + 64 * KiB));
    }
    await writer.close();
  }
  const [written, reader] = [write(), readable.getReader()];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    length += next.value.length;
  }
  await written;
  return length;
}

/** The least that would do: it counts on writes of whole chunks, and wipes nothing. */
async function streamOverWebCrypto() {
  const cryptoKey = await imported('AES-GCM', 'encrypt');
  const iv = new DataView(new ArrayBuffer(12));
  return new TransformStream({
    async transform(piece, controller) {
      for (let at = 0; at < piece.length; at += 16 * KiB) {
        iv.setUint32(8, iv.getUint32(8) + 1);
        const chunk = piece.subarray(at, at + 16 * KiB);
        const sealed = await subtle.encrypt({ name: 'AES-GCM', iv }, cryptoKey, chunk);
        controller.enqueue(new Uint8Array(sealed));
      }
    },
  });
}

/** @type {Race} */
const STREAM = {
  name: 'encryptStream, 16 MiB in writes of 64 KiB',
  bytes: long.length,
  isAsync: true,
  run: () => pipeThrough(encryptStream(key)),
  peers: [
    {
      name: 'WebCrypto',
      isAsync: true,
      floor: 0.85,
      goal: 1.2,
      run: async () => pipeThrough(await streamOverWebCrypto()),
      agrees: (ours, theirs) =>
        ours === encryptedSize(long.length) && theirs === long.length + long.length / KiB,
    },
  ],
};

/** Firefox answers a repeated PBKDF2 from a cache, so only the two calls to compare share salts. */
function newSalts() {
  let calls = 0;
  return () => (calls++ < 2 ? salt : randomBytes(16));
}

/** A row reports the time of one derivation. @param {any} hashWasm @returns {Generator<Race>} */
function* derivationRaces(hashWasm) {
  const [ourSalt, theirSalt] = [newSalts(), newSalts()];
  const params = { name: 'PBKDF2', hash: 'SHA-256', iterations: 100_000 };
  yield againstWebCrypto(
    'pbkdf2Async, sha256, c = 100,000',
    32,
    () => pbkdf2Async(sha256, key, ourSalt(), { c: params.iterations }),
    async () => {
      const password = await imported('PBKDF2', 'deriveBits');
      return subtle.deriveBits({ ...params, salt: theirSalt() }, password, 256);
    },
    true,
  );

  const common = { password: key, salt, hashLength: 32, outputType: 'binary', parallelism: 1 };
  const kdfs = [
    {
      name: 'argon2id',
      costs: 'with 64 MiB, t = 2',
      run: () => argon2id(key, salt, { t: 2, m: 64 * KiB }),
      runAsync: () => argon2idAsync(key, salt, { t: 2, m: 64 * KiB }),
      peer: () => hashWasm.argon2id({ ...common, iterations: 2, memorySize: 64 * KiB }),
    },
    {
      name: 'scrypt',
      costs: 'with 64 MiB',
      run: () => scrypt(key, salt, { N: 2 ** 16, r: 8, p: 1 }),
      runAsync: () => scryptAsync(key, salt, { N: 2 ** 16, r: 8, p: 1 }),
      peer: () => hashWasm.scrypt({ ...common, costFactor: 2 ** 16, blockSize: 8 }),
    },
  ];
  for (const { name, costs, run, runAsync, peer } of kdfs) {
    const theirs = {
      name: 'hash-wasm',
      isAsync: true,
      floor: name === 'scrypt' ? 1 : 1.2,
      goal: 1.6,
      run: peer,
    };
    yield { name: `${name} ${costs}`, bytes: 32, run, peers: [theirs] };
    const peers = [{ name: 'our synchronous call', floor: 0.85, goal: 1, run }];
    yield { name: `${name}Async ${costs}`, bytes: 32, run: runAsync, isAsync: true, peers };
  }
}

/** The longest wait of a message that goes round once `call` has returned. @param {() => unknown} call */
async function longestStall(call) {
  const settled = call();
  const { port1, port2 } = new MessageChannel();
  let [longest, last] = [0, performance.now()];
  function look() {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
    port2.postMessage(0);
  }
  port1.onmessage = look;
  look();
  await settled;
  look();
  port1.close();
  return longest;
}

/** Each gives the call to watch. @type {Record<string, () => () => unknown>} */
const STALLS = {
  'gcm encryptAsync, 256 MiB'() {
    const [data, output] = [new Uint8Array(256 * MiB).fill(1), new Uint8Array(256 * MiB + 16)];
    return () => gcm(key, nonceFor(12, 0)).encryptAsync(data, output);
  },
  'sha256 hashAsync, 16 MiB': () => () => hashAsync(sha256, long),
  'argon2idAsync with 64 MiB': () => () => argon2idAsync(key, salt, { t: 2, m: 64 * KiB }),
};

/**
 * @param {any} hashWasm @param {(name: string) => boolean} isWanted
 * @returns {AsyncGenerator<Race | import('../report.js').Figure>}
 */
export async function* rows(hashWasm, isWanted) {
  yield* messageRaces(long, '16 MiB');
  yield* messageRaces(long.subarray(0, 64 * KiB), '64 KiB');
  yield STREAM;
  yield* derivationRaces(hashWasm);
  for (const [work, prepare] of Object.entries(STALLS)) {
    const name = `longest stall after a snapshot: ${work}`;
    if (!isWanted(name)) continue;
    const call = prepare();
    const stalls = [await longestStall(call), await longestStall(call), await longestStall(call)];
    const target = work.endsWith('256 MiB') ? { floor: 20, goal: 2 } : {};
    yield { name, value: median(stalls), unit: 'ms', ...target };
  }
}
