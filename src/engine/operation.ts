import { EMPTY, viewOf } from '../base/bytes.js';
import type { PortableCipher } from '../portable/driver.js';
import { AUTHENTICATE, DECRYPT, type Definition, VERIFY, XOR } from './abi.js';
import type { Family } from './backends/backend.js';

/** An algorithm that each engine implements. */
export interface Kernel {
  readonly family: Family;
  /** Its row in the table of algorithms. */
  readonly definition: Definition;
  readonly portable: PortableCipher;
  /** Whether an attached tag comes before the ciphertext. */
  readonly tagFirst?: boolean;
  readonly plan?: undefined;
}

/**
 * Yields operations and is told whether each one's tag held. Returns whether its own did. The same
 * plan serves a synchronous and an asynchronous call, so it leaves all long work to what it yields.
 */
export type Plan = Generator<Operation, boolean, boolean>;

/** An algorithm that is written once, in terms of others. */
export interface Mode {
  /** That of the kernels which do its work. */
  readonly family: Family;
  /** `operation` has its tag detached. Its input and output start at one byte or lie apart. */
  plan(operation: Operation): Plan;
  /** What `withKey` keeps, by default a copy of the key. Operations on it lack the `KEY` step. */
  expand?(key: Uint8Array): Uint8Array;
  readonly tagFirst?: boolean;
}

export type Algorithm = Kernel | Mode;

/**
 * Some steps of an algorithm over some data, with every argument already checked.
 *
 * With `KEEP`, `key` ends up as the state: new bytes after `KEY` or `START`, and otherwise the same
 * bytes, updated. `KEY | KEEP` alone gives an expanded key.
 */
export interface Operation {
  algorithm: Algorithm;
  steps: number;
  key: Uint8Array;
  nonce: Uint8Array;
  aad: Uint8Array;
  input: Uint8Array;
  /** As long as the data if a step writes, plus an attached tag. It may overlap the input. */
  output: Uint8Array;
  /** Left out if the tag is attached: to the input of `VERIFY`, or the output of `FINISH`. */
  tag: Uint8Array | undefined;
  /** Whether the output was allocated for this call, so that nobody else can see it yet. */
  isOutputNew: boolean;
  tagLength: number;
  /** A number whose meaning the algorithm gives, such as its rounds. */
  option: number;
  /** The number of the first block, in two halves of 32 bits. */
  counterLow: number;
  counterHigh: number;
}

/** All operations are made here, so that they have one shape and calls on them stay monomorphic. */
export function operation(
  algorithm: Algorithm,
  steps: number,
  key: Uint8Array,
  nonce: Uint8Array = EMPTY,
  input: Uint8Array = EMPTY,
  output: Uint8Array = EMPTY,
): Operation {
  return {
    algorithm,
    steps,
    key,
    nonce,
    aad: EMPTY,
    input,
    output,
    tag: undefined,
    isOutputNew: false,
    tagLength: 0,
    option: 0,
    counterLow: 0,
    counterHigh: 0,
  };
}

/** Sets both halves of the counter. */
export function withCounter(op: Operation, counter: number): Operation {
  op.counterLow = counter >>> 0;
  op.counterHigh = Math.floor(counter / 2 ** 32);
  return op;
}

/** The length of the data, without an attached tag. */
export function dataLength({ input, steps, tag, tagLength }: Operation): number {
  return input.length - (steps & VERIFY && !tag ? tagLength : 0);
}

/** The same operation with its tag apart. A claimed tag is copied, since output may land on it. */
export function detached(op: Operation): Operation {
  const result = { ...op };
  if (!op.tag && op.tagLength > 0) {
    const side = op.steps & VERIFY ? 'input' : 'output';
    const length = op[side].length - op.tagLength;
    const { tagFirst } = op.algorithm;
    result.tag = viewOf(op[side], tagFirst ? 0 : length, op.tagLength);
    result[side] = viewOf(op[side], tagFirst ? op.tagLength : 0, length);
  }
  if (op.steps & VERIFY) result.tag = new Uint8Array(result.tag ?? EMPTY);
  return result;
}

const TAG_BEFORE_PLAINTEXT = AUTHENTICATE | VERIFY | XOR;

/** A pass that only checks the tag is wasted if nobody can see the output. */
export function inOnePass(steps: number): number {
  const hasTwo = (steps & TAG_BEFORE_PLAINTEXT) === TAG_BEFORE_PLAINTEXT;
  return hasTwo ? (steps & ~(AUTHENTICATE | XOR)) | DECRYPT : steps;
}
