// Drives node:crypto and the adapter with the same seeded sequences of calls and mistakes.

import crypto from 'node:crypto';
import { seeded } from '../bytes.js';
import { choices, IS_FOLLOWED } from './choices.js';
import { anyOrder, ccmMistake, roundTrip, sharedCiphers, wrongArguments } from './cipher-calls.js';
import { argon2, comparing, deriving, drawing, hashing, keyObjects } from './other-calls.js';
import { Twins } from './twins.js';

/** Throws at the first difference. Gives how often each method succeeded and each error came. */
export function compareWithNode(adapter, seed, rounds) {
  const choose = choices(seeded(seed));
  const tally = new Map();
  const twins = () => new Twins(adapter, tally);
  const ciphers = sharedCiphers(adapter);
  const hashes = adapter.getHashes().filter((name) => crypto.getHashes().includes(name));
  for (let round = 0; round < rounds; round++) {
    for (const sequence of [roundTrip, anyOrder, wrongArguments]) {
      for (const name of ciphers) sequence(twins(), name, choose);
    }
    for (const name of hashes) {
      hashing(twins(), name, choose);
      deriving(twins(), name, choose);
    }
    for (let i = 0; i < 5; i++) {
      ccmMistake(twins(), choose);
      for (const calls of [comparing, drawing, keyObjects]) calls(twins(), choose);
      if (IS_FOLLOWED) argon2(twins(), choose);
    }
  }
  return tally;
}
