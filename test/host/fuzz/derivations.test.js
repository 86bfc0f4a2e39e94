// The addon's exports for the password KDFs trust nothing either. Whatever they are passed, in
// whatever order, they return or throw the addon's one error. A crash ends this process.

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { engine } from 'fleetcipher';
import { detachedBytes } from '../../support/bytes.js';
import { testProperties } from './property.js';

let addon;
const { dlopen } = process;
process.dlopen = (module, ...rest) => {
  dlopen(module, ...rest);
  addon = module.exports;
};
const skip = engine().name !== 'native' && !process.env.CI && 'needs the addon';

const mostly = (usual, rare) => fc.oneof({ weight: 15, arbitrary: usual }, rare);
const word = (usual) => mostly(usual, fc.constantFrom(0, 2 ** 30, 2 ** 31, 2 ** 32 - 1));
const small = word(fc.integer({ min: 1, max: 4 }));
const WRONG = [undefined, null, -1, 0.5, 2 ** 53, '1', [1], new Uint32Array(12), detachedBytes(48)];

const request = fc.record({
  head: fc.tuple(word(fc.nat(4)), small, small, word(fc.constant(32))),
  costs: fc.tuple(small, word(fc.constantFrom(1, 2, 32, 64)), small, word(fc.constant(0x13))),
  lengths: fc.tuple(...Array(4).fill(word(fc.constant(8)))),
  byteLength: mostly(fc.constant(80), fc.nat(100)),
});

const call = fc.record({
  name: fc.constantFrom('advance', 'queue', 'queue', 'abandon', 'end'),
  number: mostly(fc.constant(0), fc.nat(3)),
  amount: fc.constantFrom(0, 1, 31, 32, 200),
  wrong: mostly(fc.constant([]), fc.tuple(fc.nat(1), fc.nat(WRONG.length - 1))),
});

function attempt(subject, name, args, [place, which] = []) {
  try {
    return subject[`${name}Derivation`](
      ...args.map((arg, i) => (i === place ? WRONG[which] : arg)),
    );
  } catch (error) {
    assert.deepEqual([error.name, error.code], ['TypeError', 'ERR_INVALID_ARGUMENT']);
  }
}

async function makeCalls(subject, { head, costs, lengths, byteLength }, calls) {
  const words = new Uint32Array(25);
  words.set([...head, ...costs, ...lengths]);
  const begun = attempt(subject, 'begin', [new Uint8Array(words.buffer, 0, byteLength)]);
  assert.ok([0, -2, -3].includes(begun), 'a number, a refusal or lack of memory');

  const results = calls.map(({ name, number, amount, wrong }) => {
    const arena = new Uint8Array(amount + 64);
    const second = name === 'end' ? arena.subarray(0, amount) : amount;
    const result = attempt(subject, name, [number, second], wrong);
    assert.ok(!arena.subarray(amount).some(Boolean), 'a write went outside the key');
    return result;
  });
  // Rounds that are still on the pool outlive this call.
  attempt(subject, 'end', [0, new Uint8Array(0)]);
  await Promise.all(results);
}

testProperties(
  {
    'any request, and any calls after it, stay within their buffers': {
      runs: 600,
      property: (subject) =>
        fc.asyncProperty(request, fc.array(call, { maxLength: 6 }), (...args) =>
          makeCalls(subject, ...args),
        ),
      subject: addon,
      control: {
        ...addon,
        endDerivation(number, key) {
          addon.endDerivation(number, key);
          // Writes a whole key, whatever room there is.
          if (key.length === 31) new Uint8Array(key.buffer).fill(1, 0, 32);
        },
      },
    },
  },
  { skip },
);
