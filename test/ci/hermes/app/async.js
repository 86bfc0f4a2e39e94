import { openAsync, sealAsync } from 'fleetcipher';
import { cbc } from 'fleetcipher/aes';
import { argon2id, argon2idAsync, scryptAsync } from 'fleetcipher/kdf';
import { hashPassword } from 'fleetcipher/password';
import { equalBytes } from 'fleetcipher/utils';
import { AbortController } from '../../../hermes/node_modules/react-native/src/private/webapis/dom/abort-api/AbortController.js';

const key = new Uint8Array(32).fill(7);

/** A call's result, and the least processor time that it takes on this thread and on the others. */
async function timed(call) {
  const times = { here: Infinity, elsewhere: Infinity };
  let result;
  for (let run = 0; run < 3; run++) {
    const [thread, process] = [host.threadTime(), host.processTime()];
    result = await call();
    const here = host.threadTime() - thread;
    times.elsewhere = Math.min(times.elsewhere, host.processTime() - process - here);
    times.here = Math.min(times.here, here);
  }
  return { result, ...times };
}

/** Makes each call both ways, and says which threads did the work. */
export async function offThread() {
  const [iv, data] = [key.subarray(16), new Uint8Array(2 ** 20).fill(1)];
  // With this, and with so little memory for Argon2, page faults take little of the time.
  const output = new Uint8Array(data.length + 16);
  const derivation = ['password', 'a grain of salt', { m: 256, t: 64, p: 1 }];
  const PAIRS = {
    argon2id: [() => argon2id(...derivation), () => argon2idAsync(...derivation)],
    cbc: [() => cbc(key, iv).encrypt(data, output), () => cbc(key, iv).encryptAsync(data)],
  };
  const outcomes = {};
  for (const [name, [callSync, callAsync]] of Object.entries(PAIRS)) {
    const [sync, async] = [await timed(callSync), await timed(callAsync)];
    const agrees = equalBytes(sync.result, async.result);
    outcomes[name] = { agrees, syncHere: sync.here, asyncElsewhere: async.elsewhere };
  }
  return outcomes;
}

/** How each aborted call ends, and whether later calls still work. */
export async function aborts({ bytes }) {
  const data = new Uint8Array(bytes).fill(1);
  const sealed = await sealAsync(key, data);
  const controller = new AbortController();
  const { signal } = controller;
  // These would take hours.
  const endless = { m: 1024, t: 2 ** 24, signal };
  const outcomeOf = (promise) =>
    promise.then(
      () => 'resolved',
      (error) => error.name,
    );

  const derivations = [
    argon2idAsync('password', 'a grain of salt', endless),
    scryptAsync('password', 'salt', { N: 1024, r: 8, p: 2 ** 14, signal }),
  ].map(outcomeOf);
  await new Promise((resolve) => setTimeout(resolve, 20));
  const ciphers = [
    sealAsync(key, data, null, { signal }),
    openAsync(key, sealed, null, { signal }),
  ].map(outcomeOf);
  controller.abort();
  const late = outcomeOf(hashPassword('password', { signal }));

  const forged = sealed.slice();
  forged[30] ^= 1;
  return {
    aborted: await Promise.all([...derivations, ...ciphers, late]),
    forged: await openAsync(key, forged).catch((error) => error.code),
    opens: equalBytes(await openAsync(key, sealed), data),
  };
}
