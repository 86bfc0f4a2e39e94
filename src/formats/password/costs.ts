// The costs of a login hash. A stored string chooses its own, so each has a limit. New hashes have
// the same limits, so that whatever `hashPassword` writes, `verifyPassword` reads with no options.

import { checkInteger } from '../../api/check.js';
import { codedError } from '../../base/errors.js';

/** Memory in KiB, passes and lanes. */
export interface Costs {
  readonly m: number;
  readonly t: number;
  readonly p: number;
}

/** 1 GiB, which admits libsodium's highest preset. */
export const DEFAULT_MAX_MEMORY = 0x40000000;
/** The KiB that all passes fill together: 8 GiB, twice what that preset does. */
const MOST_WORK = 0x800000;
/** Lanes wait for each other four times a pass, which takes time however little memory they have. */
const MOST_PASSES = 1024;
/** As the PHC string format has it. */
export const MOST_LANES = 255;

/** The costs for new hashes. The defaults are the second recommendation of RFC 9106, section 4. */
export function chosenCosts(options: { m?: unknown; t?: unknown; p?: unknown }): Costs {
  const t = checkInteger(options.t ?? 3, 't', 1);
  const p = checkInteger(options.p ?? 4, 'p', 1);
  const m = checkInteger(options.m ?? 65536, 'm', 8 * Math.min(p, MOST_LANES));
  checkCosts({ m, t, p }, DEFAULT_MAX_MEMORY, 'the limit');
  return { m, t, p };
}

export function checkCosts({ m, t, p }: Costs, maxMemory: number, limitName?: string): void {
  checkMemory(1024 * m, maxMemory, limitName);
  checkLimit('t', t, MOST_PASSES);
  checkLimit('p', p, MOST_LANES);
  checkLimit('m times t', m * t, MOST_WORK);
}

export function checkMemory(bytes: number, maxMemory: number, limitName = '"maxMemory"'): void {
  if (bytes > maxMemory) {
    refuse(`they take ${bytes} bytes of memory, and ${limitName} is ${maxMemory} bytes`);
  }
}

export function checkLimit(name: string, cost: number, limit: number): void {
  if (cost > limit) refuse(`${name} is ${cost}, and the limit is ${limit}`);
}

function refuse(cause: string): never {
  throw codedError('ERR_LIMIT', `the costs are too high: ${cause}`, RangeError);
}
