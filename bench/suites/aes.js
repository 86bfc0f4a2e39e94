// The AES family, with 256-bit keys.

import { createCipheriv, createDecipheriv, getCiphers } from 'node:crypto';
import * as hashes from 'fleetcipher/_polyval';
import * as aes from 'fleetcipher/aes';
import * as ff1 from 'fleetcipher/ff1';
import { equalsJoined, equalsStart, nodeCrypto, openssl } from '../openssl.js';
import { load } from '../peers/index.js';
import { target } from '../report.js';
import { alternating, KiB, MiB, random, SIZES, sizeName } from '../workload.js';

/** @typedef {import('../measure.js').Peer} Peer */
/** @typedef {import('../measure.js').Race} Race */
/** @typedef {import('../worker.js').Context} Context */

/** @type {Record<string, any>} */
const ours = { ...aes, ...hashes, ...ff1 };
const noble = {
  ...(await load('@noble/ciphers/aes.js')),
  ...(await load('@noble/ciphers/_polyval.js')),
  ...(await load('@noble/ciphers/ff1.js')),
};
const { default: aesJs } = await load('aes-js');
const { AES } = await load('@stablelib/aes');
const { GCM } = await load('@stablelib/gcm');

const key = random(32);
const doubleKey = random(64);

/** The rows in which each block of AES waits for the one before. */
const SERIAL = /^((cbc|cfb) encrypt|cmac|aessiv|aeskw|FF1|BinaryFF1)/;

/** @param {Context} context @param {string} work @param {number} size */
function againstNoble({ engine }, work, size) {
  const isMain = /^(gcm|ctr) /.test(work);
  if (engine === 'js') return target(isMain && size === 16 * KiB, 0.4, 0.7);
  if (engine === 'native') {
    return {
      ...target(size === 64, 1, 2),
      ...target(size === 64 && /^(gcmsiv|aessiv) /.test(work), 2, 5),
      ...target(size === 16 * KiB && !/aeskw|FF1/.test(work), 4, 10),
    };
  }
  if (SERIAL.test(work)) return { floor: 0.6, goal: 1.3 };
  return isMain && size >= 16 * KiB ? { floor: 1.6, goal: 3 } : { floor: 0.9, goal: 2 };
}

/**
 * One direction of one mode at one size.
 *
 * @param {string} mode @param {boolean} isEncrypting @param {number} size
 */
function workload(mode, isEncrypting, size) {
  const modeKey = mode === 'aessiv' || mode === 'xts' ? doubleKey : key;
  // SIV takes its nonce as associated data.
  const nonceLength = mode === 'aessiv' ? 16 : ours[mode].nonceLength;
  const nonce = alternating(() => random(mode === 'ccm' ? 11 : (nonceLength ?? 0)));
  const data = random(size);
  /** @param {any} factory @param {number} turn */
  const make = (factory, turn) => (nonceLength ? factory(modeKey, nonce(turn)) : factory(modeKey));
  const input = alternating((turn) =>
    isEncrypting ? data : Buffer.from(make(ours[mode], turn).encrypt(data).buffer),
  );
  /** @type {'encrypt' | 'decrypt'} */
  const method = isEncrypting ? 'encrypt' : 'decrypt';
  /** @param {any} factory @param {Uint8Array} [output] @returns {import('../measure.js').Work} */
  const work = (factory, output) => (turn) => make(factory, turn)[method](input(turn), output);
  const output = new Uint8Array(/** @type {Uint8Array} */ (work(ours[mode])(0)).length);
  return { mode, isEncrypting, size, modeKey, nonce, input, method, work, output };
}

/** @typedef {ReturnType<typeof workload>} Workload */

/** `node:crypto`, for a mode without a tag. @param {Workload} load @returns {Peer} */
function plainNode({ mode, isEncrypting, modeKey, nonce, input }) {
  const create = isEncrypting ? createCipheriv : createDecipheriv;
  return {
    name: 'node:crypto',
    run(turn) {
      const cipher = create(`aes-256-${mode}`, modeKey, nonce(turn));
      return [cipher.update(input(turn)), cipher.final()];
    },
    agrees: equalsJoined,
  };
}

/** The other libraries in JavaScript that have GCM or CTR. @param {Workload} load */
function portablePeers({ mode, isEncrypting, size, nonce, input, method }) {
  /** @type {Peer[]} */
  const peers = [];
  if (mode === 'gcm') {
    const call = isEncrypting ? 'seal' : 'open';
    const run = (/** @type {number} */ turn) =>
      new GCM(new AES(key))[call](nonce(turn), input(turn));
    if (size < MiB) peers.push({ name: 'stablelib', run });
  }
  if (mode === 'ctr') {
    // It counts in the array that it is given.
    const cipher = (/** @type {number} */ turn) =>
      new aesJs.ModeOfOperation.ctr(key, new aesJs.Counter(Uint8Array.from(nonce(turn))));
    peers.push({ name: 'aes-js', run: (turn) => cipher(turn)[method](input(turn)) });
  }
  return peers;
}

/** @type {Record<string, string>} */
const NODE_AEADS = { gcm: 'aes-256-gcm', gcmsiv: 'aes-256-gcm-siv', ccm: 'aes-256-ccm' };

/** `node:crypto` beside a native call that allocates. @param {Context} context @param {Workload} load @returns {Peer[]} */
function nodePeers({ host, isa }, load) {
  const { mode, isEncrypting, size, nonce, input } = load;
  if (getCiphers().includes(NODE_AEADS[mode])) {
    const isLongGcm = mode === 'gcm' && size === MiB;
    return [
      {
        name: 'node:crypto',
        run: (turn) => nodeCrypto(NODE_AEADS[mode], isEncrypting, key, nonce(turn), input(turn)),
        agrees: equalsJoined,
        ...target(size === 64, 2, 5),
        // Later versions of OpenSSL have a GCM for AVX-512.
        ...target(isLongGcm && host !== 'node20', isa === 'avx512' ? 0.9 : 1.3, 2),
        onBun: target(isLongGcm, 0.9, 1.3),
      },
    ];
  }
  if (!getCiphers().includes(`aes-256-${mode}`)) return [];
  const isSerial = mode === 'ofb' || (mode === 'cbc' && isEncrypting);
  const onBun = target(mode === 'cbc' && size < MiB, 0.9, 1.2);
  return [{ ...plainNode(load), ...target(isSerial && size === MiB, 0.95, 1.1), onBun }];
}

/** The peers of a native call that writes into `output`. @param {Context} context @param {Workload} load @returns {Peer[]} */
function writingPeers({ host, isa }, load) {
  const isNode20 = host === 'node20';
  const { mode, isEncrypting, size, nonce, input, work } = load;
  if (mode === 'gcm') {
    const roomy = Buffer.alloc(size + 48);
    return [
      {
        name: 'OpenSSL',
        run: (turn) => openssl('aes-256-gcm', isEncrypting, key, nonce(turn), input(turn), roomy),
        agrees: equalsStart,
        ...target(isNode20 && size === 64, 2, 5),
        ...target(isNode20 && size === MiB, isa === 'avx512' ? 2 : 1.6, 3),
      },
    ];
  }
  if (size !== MiB) return [];
  if (mode === 'gcmsiv') return [{ name: 'noble', run: work(noble.gcmsiv), floor: 25, goal: 100 }];
  const isParallel = mode === 'ctr' || mode === 'ecb' || (mode === 'cbc' && !isEncrypting);
  return isParallel ? [{ ...plainNode(load), ...target(isNode20, 1.3, 3) }] : [];
}

/**
 * @param {Context} context @param {string} mode @param {boolean} isEncrypting @param {number} size
 * @returns {Generator<Race>}
 */
function* cipherRows(context, mode, isEncrypting, size) {
  const kind = `${mode} ${isEncrypting ? 'encrypt' : 'decrypt'}`;
  const name = `${kind}, ${sizeName(size)}`;
  const names = [name, `${name}, into output`, `${name}, withKey`];
  if (!names.some(context.isWanted)) return;
  const load = workload(mode, isEncrypting, size);
  const { work, output, nonce, input, method } = load;
  const factory = ours[mode];

  const peers = context.engine === 'js' ? portablePeers(load) : [];
  if (mode in noble) {
    peers.unshift({ name: 'noble', run: work(noble[mode]), ...againstNoble(context, kind, size) });
  }
  if (context.engine === 'native') {
    peers.push(...nodePeers(context, load));
    if (mode === 'xaes256gcm') peers.push(ownGcm(isEncrypting, size));
    yield {
      name: names[1],
      bytes: size,
      run: work(factory, output),
      peers: writingPeers(context, load),
    };
  }
  yield { name, bytes: size, run: work(factory), peers };

  if (size === 64 && ['gcm', 'gcmsiv', 'xaes256gcm'].includes(mode)) {
    const keyed = factory.withKey(key);
    yield {
      name: names[2],
      bytes: size,
      run: (turn) => keyed[method](nonce(turn), input(turn), { output }),
      peers: [
        { name: 'a fresh key', run: work(factory, output), ...target(mode === 'gcm', 1.2, 2) },
      ],
    };
  }
}

/** A yardstick for a mode that no peer has. @param {boolean} isEncrypting @param {number} size */
function ownGcm(isEncrypting, size) {
  const run = workload('gcm', isEncrypting, size).work(aes.gcm);
  return {
    name: 'our gcm',
    run,
    agrees: (/** @type {any} */ a, /** @type {any} */ b) => a.length === b.length,
  };
}

/** Everything that is not a cipher over bytes. @param {Context} context @param {number} size */
function* otherRows(context, size) {
  const data = random(size);
  const macKey = alternating(() => random(32));
  const hashKey = alternating(() => random(16));
  const digits = Array.from(data.subarray(0, KiB), (byte) => byte % 10);
  const seed = alternating(() => random(48));

  /** @type {Record<string, (implementation: any) => import('../measure.js').Work>} */
  const works = {
    cmac: (mac) => (turn) => mac(data, macKey(turn)),
    ghash: (hash) => (turn) => hash(data, hashKey(turn)),
    polyval: (hash) => (turn) => hash(data, hashKey(turn)),
  };
  if (size < MiB) works.rngAesCtrDrbg256 = (make) => (turn) => make(seed(turn)).randomBytes(size);
  if (size <= KiB) {
    works.FF1 = (make) => (turn) => Uint8Array.from(make(10, key, hashKey(turn)).encrypt(digits));
    works.BinaryFF1 = (make) => (turn) => make(key, hashKey(turn)).encrypt(data);
  }
  for (const [name, work] of Object.entries(works)) {
    yield {
      name: `${name}, ${sizeName(size)}`,
      bytes: size,
      run: work(ours[name]),
      peers: [{ name: 'noble', run: work(noble[name]), ...againstNoble(context, name, size) }],
    };
  }
}

const MODES = 'gcm gcmsiv xaes256gcm ccm aessiv ctr cbc ecb cfb cfb8 ofb xts aeskw aeskwp'.split(
  ' ',
);

/** @type {import('../worker.js').Suite} */
export default async function* (context) {
  for (const mode of MODES) {
    if (!(mode in noble) && context.engine !== 'native') continue;
    // Key wrapping is for keys, and CFB8 takes a block for each byte.
    for (const size of SIZES.filter((size) => size < MiB || !/aeskw|cfb8/.test(mode))) {
      for (const isEncrypting of [true, false])
        yield* cipherRows(context, mode, isEncrypting, size);
    }
  }
  for (const size of SIZES) yield* otherRows(context, size);
}
