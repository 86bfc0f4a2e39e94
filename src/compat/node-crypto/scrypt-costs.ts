// scrypt's options, with Node's names and defaults and OpenSSL's limits.

import { checkInteger, MAX_INT32, MAX_UINT32, type Options } from './arguments.js';
import { nodeError } from './errors.js';

interface Costs {
  readonly N: number;
  readonly r: number;
  readonly p: number;
  readonly maxmem: number;
}

/** 0, which stands for the default, if the option is absent under both of its names. */
function costOption(options: Options, name: string, longName: string): number {
  const [short, long] = [options?.[name], options?.[longName]];
  const cost = short === undefined ? 0 : checkInteger(short, name, 0, MAX_UINT32);
  if (long === undefined) return cost;
  if (short === undefined) return checkInteger(long, longName, 0, MAX_UINT32);
  const message = `Option "${name}" cannot be used in combination with option "${longName}"`;
  throw nodeError('ERR_INCOMPATIBLE_OPTION_PAIR', message, TypeError);
}

function invalidCosts(reason: string): Error {
  const message = `Invalid scrypt params: ${reason}`;
  return nodeError('ERR_CRYPTO_INVALID_SCRYPT_PARAMS', message, RangeError);
}

export function checkScryptCosts(options: Options): Costs {
  const N = costOption(options, 'N', 'cost') || 16384;
  const r = costOption(options, 'r', 'blockSize') || 8;
  const p = costOption(options, 'p', 'parallelization') || 1;
  const { maxmem: given = 0 } = options ?? {};
  const maxmem = checkInteger(given, 'maxmem', 0, Number.MAX_SAFE_INTEGER) || 32 * 2 ** 20;

  if (N < 2 || N & (N - 1)) throw invalidCosts(`"N" expected a power of 2, got ${N}`);
  // RFC 7914, section 2.
  if (N >= 2 ** (16 * r)) throw invalidCosts('memory limit exceeded: "N" must be below 2^(16 r)');
  const bytes = 128 * r * (N + p + 2);
  if (bytes > maxmem || 128 * r * p > MAX_INT32) {
    throw invalidCosts(
      `memory limit exceeded: they take ${bytes} bytes, and "maxmem" is ${maxmem}`,
    );
  }
  return { N, r, p, maxmem };
}
