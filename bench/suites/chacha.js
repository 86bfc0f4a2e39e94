// ChaCha, Salsa and Poly1305.

import { getCiphers } from 'node:crypto';
import { poly1305 } from 'fleetcipher/_poly1305';
import * as chacha from 'fleetcipher/chacha';
import * as salsa from 'fleetcipher/salsa';
import { equalsJoined, equalsStart, nodeCrypto, openssl } from '../openssl.js';
import { load } from '../peers/index.js';
import { target } from '../report.js';
import { alternating, KiB, MiB, random, SIZES, sizeName } from '../workload.js';

/** @typedef {import('../measure.js').Peer} Peer */
/** @typedef {import('../worker.js').Context} Context */

/** @type {Record<string, any>} */
const ours = { ...chacha, ...salsa };
const noble = {
  ...(await load('@noble/ciphers/chacha.js')),
  ...(await load('@noble/ciphers/salsa.js')),
  ...(await load('@noble/ciphers/_poly1305.js')),
};
const { default: sodiumNative } = await load('sodium-native');
const { default: sodium } = await load('libsodium-wrappers-sumo');
const { default: tweetnacl } = await load('tweetnacl');
const { ChaCha20Poly1305 } = await load('@stablelib/chacha20poly1305');
const { XChaCha20Poly1305 } = await load('@stablelib/xchacha20poly1305');
const stableNacl = await load('@stablelib/nacl');
await sodium.ready;

const key = random(32);

/** @typedef {(nonce: Buffer, input: Buffer, output: Buffer) => unknown} Call */

/**
 * How each of the other libraries seals or opens.
 *
 * @param {string} cipher @param {boolean} isSealing @returns {Record<string, Call>}
 */
function calls(cipher, isSealing) {
  if (cipher === 'xsalsa20poly1305') {
    const name = isSealing ? 'crypto_secretbox_easy' : 'crypto_secretbox_open_easy';
    const tweet = isSealing ? tweetnacl.secretbox : tweetnacl.secretbox.open;
    const stable = isSealing ? stableNacl.secretBox : stableNacl.openSecretBox;
    const [native, wasm] = [sodiumNative[name], sodium[name]];
    return {
      'sodium-native': (nonce, input, output) => native(output, input, nonce, key),
      'libsodium.js': (nonce, input) => wasm(input, nonce, key),
      tweetnacl: (nonce, input) => tweet(input, nonce, key),
      stablelib: (nonce, input) => stable(key, nonce, input),
    };
  }
  const name = `crypto_aead_${cipher}_ietf_${isSealing ? 'encrypt' : 'decrypt'}`;
  const [native, wasm] = [sodiumNative[name], sodium[name]];
  const Stable = cipher === 'chacha20poly1305' ? ChaCha20Poly1305 : XChaCha20Poly1305;
  return isSealing
    ? {
        'sodium-native': (nonce, input, output) => native(output, input, null, null, nonce, key),
        'libsodium.js': (nonce, input) => wasm(input, null, null, nonce, key),
        stablelib: (nonce, input) => new Stable(key).seal(nonce, input),
      }
    : {
        'sodium-native': (nonce, input, output) => native(output, null, input, null, nonce, key),
        'libsodium.js': (nonce, input) => wasm(null, input, null, nonce, key),
        stablelib: (nonce, input) => new Stable(key).open(nonce, input),
      };
}

/** The floors for anything that noble has. @param {Context} context @param {number} size */
function againstNoble({ engine }, size) {
  if (engine === 'js') return { floor: 0.95, goal: 2 };
  if (engine === 'wasm') return { floor: 0.9, goal: 2 };
  return { ...target(size === 64, 1, 2), ...target(size === 16 * KiB, 4, 10) };
}

/**
 * @param {Context} context @param {string} cipher @param {boolean} isSealing @param {number} size
 * @returns {Generator<import('../measure.js').Race>}
 */
function* aeadRows(context, cipher, isSealing, size) {
  const { engine, isa } = context;
  const [factory, nobleFactory] = [ours[cipher], noble[cipher]];
  const nonce = alternating(() => random(factory.nonceLength));
  const data = random(size);
  const input = alternating((turn) =>
    isSealing ? data : Buffer.from(factory(key, nonce(turn)).encrypt(data).buffer),
  );
  const method = isSealing ? 'encrypt' : 'decrypt';
  const name = `${cipher} ${method}, ${sizeName(size)}`;
  const others = calls(cipher, isSealing);
  const output = new Uint8Array(size + (isSealing ? 16 : 0));
  const theirOutput = Buffer.alloc(output.length);
  const hasOpenssl = cipher === 'chacha20poly1305';
  const isLong = size >= 16 * KiB;

  /** @param {string} peer @param {object} [rest] @returns {Peer} */
  const other = (peer, rest) => {
    const call = others[peer];
    return { name: peer, run: (turn) => call(nonce(turn), input(turn), theirOutput), ...rest };
  };

  /** @type {Peer[]} */
  const peers = [
    {
      name: 'noble',
      run: (turn) => nobleFactory(key, nonce(turn))[method](input(turn)),
      ...againstNoble(context, size),
      ...target(engine === 'wasm' && isLong, 2.5, 4),
      ...target(engine === 'native' && size === 64 && !hasOpenssl, 2, 5),
    },
  ];
  if (engine === 'wasm') {
    const onBun = target(hasOpenssl && size === MiB, 1.2, 2);
    peers.push(other('libsodium.js', { ...target(isLong, 1.3, 2.5), onBun }));
  }
  if (engine === 'js') {
    peers.push(
      ...['stablelib', 'tweetnacl'].filter((peer) => peer in others).map((peer) => other(peer)),
    );
  }
  if (engine === 'native' && hasOpenssl && getCiphers().includes('chacha20-poly1305')) {
    peers.push({
      name: 'node:crypto',
      run: (turn) => nodeCrypto('chacha20-poly1305', isSealing, key, nonce(turn), input(turn)),
      agrees: equalsJoined,
      ...target(size === 64, 2, 5),
    });
  }
  yield { name, bytes: size, run: (turn) => factory(key, nonce(turn))[method](input(turn)), peers };
  if (engine !== 'native') return;

  const longFloor = isa === 'avx512' ? 2.5 : isSealing ? 1.7 : 1.3;
  const writers = [
    other('sodium-native', {
      agrees: (/** @type {Uint8Array} */ result) => theirOutput.equals(result),
      ...target(size === 64 && cipher === 'xchacha20poly1305', 1.1, 2),
      ...target(size === MiB && !hasOpenssl, longFloor, 4),
    }),
  ];
  if (hasOpenssl) {
    const roomy = Buffer.alloc(size + 48);
    writers.push({
      name: 'OpenSSL',
      run: (turn) => openssl('chacha20-poly1305', isSealing, key, nonce(turn), input(turn), roomy),
      agrees: equalsStart,
      ...target(isLong, isSealing ? 1 : 0.95, 1.5),
    });
  }
  yield {
    name: `${name}, into output`,
    bytes: size,
    run: (turn) => factory(key, nonce(turn))[method](input(turn), output),
    peers: writers,
  };
}

const STREAM_NONCES = {
  chacha20: 12,
  chacha20orig: 8,
  xchacha20: 24,
  chacha8: 12,
  chacha12: 12,
  salsa20: 8,
  xsalsa20: 24,
};

/** @type {import('../worker.js').Suite} */
export default async function* (context) {
  for (const cipher of ['chacha20poly1305', 'xchacha20poly1305', 'xsalsa20poly1305']) {
    for (const size of SIZES) {
      for (const isSealing of [true, false]) yield* aeadRows(context, cipher, isSealing, size);
    }
  }

  for (const size of SIZES) {
    const data = random(size);
    /** @param {string} name @param {any} mine @param {(implementation: any) => import('../measure.js').Work} work */
    const row = (name, mine, work) => ({
      name: `${name}, ${sizeName(size)}`,
      bytes: size,
      run: work(mine),
      peers: [{ name: 'noble', run: work(noble[name]), ...againstNoble(context, size) }],
    });
    for (const [name, nonceLength] of Object.entries(STREAM_NONCES)) {
      const nonce = alternating(() => random(nonceLength));
      yield row(name, ours[name], (xor) => (turn) => xor(key, nonce(turn), data));
    }
    const oneTimeKey = alternating(() => random(32));
    yield row('poly1305', poly1305, (mac) => (turn) => mac(data, oneTimeKey(turn)));
  }
}
