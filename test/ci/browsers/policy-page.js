// What a page can do under a policy, or with a `Worker` that does not work.

import { engine } from 'fleetcipher';
import { gcm } from 'fleetcipher/aes';
import { hashAsync, sha256 } from 'fleetcipher/hash';
import { argon2id, argon2idAsync } from 'fleetcipher/kdf';
import { equalBytes } from 'fleetcipher/utils';
import { passesDuring } from '../../support/async/passes.js';
import { spied } from '../../support/web/spy.js';

const errors = [];
addEventListener('error', ({ message }) => errors.push(message));

const RealWorker = Worker;
const STAND_INS = {
  real: RealWorker,
  silent: class {},
  unsendable: class extends RealWorker {
    postMessage() {
      throw new DOMException('no', 'DataCloneError');
    }
  },
};

globalThis.underPolicy = async (standIn) => {
  const seen = { tried: 0, jobs: 0 };
  const Base = STAND_INS[standIn];
  globalThis.Worker = class extends Base {
    constructor(...args) {
      seen.tried++;
      super(...args);
    }
    postMessage(...args) {
      super.postMessage(...args);
      seen.jobs++;
    }
  };
  const args = ['password', 'a grain of salt', { m: 4096, t: 2 }];
  const keys = [];
  const passes = await passesDuring(async () => {
    keys.push(await argon2idAsync(...args), await argon2idAsync(...args));
  });

  const data = new Uint8Array(300_000).fill(5);
  const cipher = () => gcm(keys[0], data.subarray(0, 12));
  const { value, bytes } = await spied(async () => [
    await cipher().encryptAsync(data),
    await hashAsync(sha256, data),
  ]);
  const key = argon2id(...args);
  const expected = [key, key, cipher().encrypt(data), sha256(data)];
  const isRight = [...keys, ...value].every((it, i) => equalBytes(it, expected[i]));
  const outcome = { engine: engine().name, isRight, yields: passes > 0, usesWebCrypto: bytes > 0 };
  return { ...outcome, ...seen, errors };
};
