// The addon trusts nothing. Whatever it is passed, in whatever order, it returns or throws its one
// error, and it writes only to the frame and the output. A crash ends this process, and so fails.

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

// From `src/engine/abi.ts`.
const [FRAME_BYTES, STATE_AT, WINDOW_AT] = [70656, 192, 4096];
const [JOB_THREADS_AT, JOB_STATE_AT] = [128, 152];

const ARENA_BYTES = 6000;
const UNTOUCHED = 0xa5;
const frame = new ArrayBuffer(FRAME_BYTES);
const arenas = [ArrayBuffer, SharedArrayBuffer].map(
  (Kind) => new Uint8Array(new Kind(ARENA_BYTES)),
);

const mostly = (usual, rare) => fc.oneof({ weight: 15, arbitrary: usual }, rare);
const edge = fc.constantFrom(0, 1, 63, 65, 66_559, 66_560, 66_561, 2 ** 31, 2 ** 32 - 1);
const word = (...usual) => mostly(fc.constantFrom(...usual), fc.oneof(edge, fc.nat(2 ** 32 - 1)));

/** Values of the wrong kind. They are made late, since fast-check cannot print them all. */
const WRONG = {
  undefined: () => undefined,
  null: () => null,
  negative: () => -1,
  fraction: () => 0.5,
  NaN: () => Number.NaN,
  huge: () => 2 ** 53,
  bigint: () => 1n,
  string: () => '1',
  symbol: () => Symbol(),
  array: () => [1, 2, 3],
  function: () => () => {},
  proxy: () => new Proxy(new Uint8Array(16), {}),
  impostor: () => Object.create(Uint8Array.prototype),
  words: () => new Uint32Array(16),
  dataView: () => new DataView(frame),
  detached: () => detachedBytes(64),
  detachedFrame: () => detachedBytes(FRAME_BYTES).buffer,
  shortFrame: () => new ArrayBuffer(FRAME_BYTES - 1),
  sharedFrame: () => new SharedArrayBuffer(FRAME_BYTES),
  viewOfFrame: () => new Uint8Array(frame, 32, 64),
  shrunk() {
    const bytes = new Uint8Array(new ArrayBuffer(64, { maxByteLength: 64 }), 16, 32);
    bytes.buffer.resize(8);
    return bytes;
  },
};

const header = fc.tuple(
  fc.constantFrom(
    [1, 0],
    [1, 1],
    [2, 1],
    [3, 0],
    [4, 3],
    [4, 11],
    [4, 12],
    [5, 0],
    [6, 1],
    [7, 0],
    [9, 0],
  ),
  // Whole messages, the steps of chunks, and any steps at all.
  fc.oneof(
    fc.constantFrom(0x103, 0x57, 0xa7, 0x18f, 0x56, 0xa6, 0x18e, 0x210, 0x610, 0x700),
    fc.nat(4095),
  ),
  word(0, 4),
  word(32, 32, 16),
  word(12, 12, 16, 24),
  word(20, 1, 2),
  word(0),
  word(0),
  word(0, 0, 100),
  word(16),
  word(0, 20),
  word(0, 1),
);

const view = fc.record({ arena: fc.nat(1), start: fc.nat(3000) });
const call = fc.record({
  name: fc.constantFrom('run', 'runChunks', 'submit', 'submit'),
  header,
  state: fc.nat(255),
  stateLength: mostly(fc.constantFrom(64, 240, 3904), fc.constantFrom(0, 3905)),
  input: view,
  source: fc.option(view, { nil: undefined, freq: 2 }),
  output: fc.option(view, { nil: undefined, freq: 3 }),
  length: fc.nat(2000),
  growth: fc.constantFrom(0, 0, 0, 16, -16, 1, 500),
  numbers: fc.tuple(word(0, 1, 2, 3), word(0), word(0, 0, 64, 1000), word(12, 11, 8)),
  wrong: fc.option(fc.tuple(fc.nat(6), fc.constantFrom('absent', ...Object.keys(WRONG))), {
    nil: undefined,
    freq: 2,
  }),
});

function attempt(subject, name, args, [position, kind] = []) {
  const at = position % args.length;
  const passed = kind === 'absent' ? args.slice(0, at) : kind ? args.with(at, WRONG[kind]()) : args;
  try {
    return subject[name](...passed);
  } catch (error) {
    assert.deepEqual([error.name, error.code], ['TypeError', 'ERR_INVALID_ARGUMENT']);
  }
}

async function makeCalls(subject, calls) {
  const outputs = [];
  const jobs = [];
  for (const arena of arenas) arena.fill(UNTOUCHED);
  for (const {
    name,
    header,
    state,
    stateLength,
    length,
    growth,
    numbers,
    wrong,
    ...sides
  } of calls) {
    new Uint8Array(frame).fill(state, STATE_AT, WINDOW_AT);
    new Uint32Array(frame).set(header.flat());
    const cut = ({ arena, start }, size) =>
      arenas[arena].subarray(start, start + Math.max(size, 0));
    const input = cut(sides.input, length);
    const output = cut(sides.output ?? sides.input, length + growth);
    const request = new Uint8Array(JOB_STATE_AT + stateLength).fill(state, JOB_STATE_AT);
    new Uint32Array(request.buffer, 0, 16).set(header.flat());
    new Uint32Array(request.buffer, JOB_THREADS_AT, 4).set(numbers);
    const hasSource = sides.source !== undefined;
    const writesInput = name === 'submit' && (numbers[1] !== 0 || hasSource);
    outputs.push(output, ...(writesInput ? [input] : []));
    const args = {
      run: [frame, input, output],
      runChunks: [frame, input, output, numbers[2], numbers[3]],
      submit: [request, input, output, ...(hasSource ? [cut(sides.source, length)] : [])],
    };
    // A job that this starts is still running during the calls that follow.
    jobs.push(attempt(subject, name, args[name], wrong));
  }
  await Promise.all(jobs);

  for (const output of outputs) output.fill(UNTOUCHED);
  const untouched = Buffer.alloc(ARENA_BYTES, UNTOUCHED);
  for (const arena of arenas) assert.ok(untouched.equals(arena), 'a write went outside the output');
}

testProperties(
  {
    'any arguments, in any order of calls, stay within their buffers': {
      runs: 600,
      property: (subject) =>
        fc.asyncProperty(fc.array(call, { minLength: 1, maxLength: 6 }), (calls) =>
          makeCalls(subject, calls),
        ),
      subject: addon,
      control: {
        ...addon,
        run(...args) {
          addon.run(...args);
          const [, , output] = args;
          if (output?.length % 16 === 15)
            new Uint8Array(output.buffer)[output.byteOffset + output.length] = 0;
        },
      },
    },
  },
  { skip },
);
