// A wrong mask of steps must never pass for success, and the engines must agree on what is wrong.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { configurations } from '../../../scripts/support/engines.js';
import { filled } from '../../support/bytes.js';
import { bundleInternals } from '../../support/internals.js';

const FAMILIES = ['chacha', 'salsa', 'poly1305', 'aes', 'aegis'];
const url = await bundleInternals({
  abi: 'engine/abi.ts',
  operations: 'engine/operation.ts',
  sync: 'engine/perform.ts',
  ...Object.fromEntries(FAMILIES.map((name) => [name, `engine/kernels/${name}.ts`])),
});
const { abi, operations, sync, ...families } = (await import(url)).default;

const kernels = FAMILIES.flatMap((name) => Object.entries(families[name]))
  .flatMap(([name, it]) => (it.aead ? [it.aead, it.mac] : [it]).map((kernel) => [name, kernel]))
  .filter(([, kernel]) => kernel.definition);

const DATA = filled(64, 7);

/** What `step` does to some data, under the first key, nonce and option that the kernel takes. */
function outcome(kernel, step, tagLength) {
  for (const keyLength of [32, 16]) {
    for (const nonceLength of [16, 12, 24, 8, 32]) {
      for (const option of [2, 20]) {
        const [key, nonce, data] = [filled(keyLength, 1), filled(nonceLength, 2), DATA.slice()];
        const op = operations.operation(kernel, abi.KEY | abi.START | step, key, nonce, data, data);
        Object.assign(op, { option, tagLength, tag: filled(tagLength, 3), aad: DATA });
        try {
          sync.perform(op);
          return Buffer.compare(data, DATA) ? 'writes' : 'reads';
        } catch (error) {
          assert.equal(error.code, 'ERR_INVALID_ARGUMENT');
          assert.deepEqual(data, DATA);
        }
      }
    }
  }
  return 'refused';
}

const STEPS = ['ABSORB', 'AUTHENTICATE', 'ENCRYPT', 'DECRYPT', 'FINISH', 'VERIFY', 'XOR'];

for (const engine of new Set(configurations().available.map(({ name }) => name))) {
  test(`${engine}: a step does its work or is refused, and so is a tag of no length`, () => {
    process.env.FLEETCIPHER_ENGINE = engine;
    assert.ok(kernels.length >= 25);
    for (const [name, kernel] of kernels) {
      const { steps, maxTag } = kernel.definition;
      kernel.family.backend = undefined;
      for (const stepName of STEPS) {
        const step = abi[stepName];
        const expected = !(steps & step) ? 'refused' : step & abi.WRITES ? 'writes' : 'reads';
        assert.equal(outcome(kernel, step, maxTag), expected, `${stepName} of ${name}`);
      }
      for (const step of [abi.FINISH, abi.VERIFY]) {
        assert.equal(outcome(kernel, step, 0), 'refused', name);
        assert.equal(outcome(kernel, step, maxTag + 1), 'refused', name);
      }
      assert.equal(kernel.family.backend.name, engine);
    }
  });
}

test('js: a step that is listed but not written is refused', () => {
  process.env.FLEETCIPHER_ENGINE = 'js';
  const { CTR } = families.aes;
  const definition = { ...CTR.definition, steps: CTR.definition.steps | abi.ENCRYPT };
  const faulty = { ...CTR, definition, family: { wasm: undefined } };
  assert.equal(outcome(faulty, abi.ENCRYPT, 0), 'refused');
});
