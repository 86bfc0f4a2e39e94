// The messages on which AEGIS is compared with other implementations.

import { createHash } from 'node:crypto';
import * as exported from 'fleetcipher/aegis';
import { range, seeded } from './bytes.js';

export const aegis = { ...exported };

/**
 * Every length of message and of AAD up to three updates of the widest variant, lengths around the
 * sizes at which the engines change course, and random long ones.
 */
export function* messages(name) {
  const random = seeded(name);
  const long = () => random.below(300_000);
  const lengths = [
    ...range(0, 386).map((length) => [length, random.below(40)]),
    ...range(0, 386).map((length) => [random.below(40), length]),
    ...[2048, 4096, 8192].flatMap((edge) => [-1, 0, 1].map((by) => [edge + by, edge - by])),
    ...[65_535, 66_496, 66_497, 131_072, long(), long()].map((length) => [length, 0]),
    [33, 70_001],
    [long(), long()],
  ];
  for (const [length, aadLength] of lengths) {
    yield {
      key: random.bytes(aegis[name].nonceLength),
      nonce: random.bytes(aegis[name].nonceLength),
      aad: random.bytes(aadLength),
      data: random.bytes(length),
      tagLength: 16 << random.below(2),
    };
  }
}

export const describeMessage = ({ data, aad, tagLength }) =>
  `${data.length} bytes, ${aad.length} of AAD, ${tagLength} of tag`;

/** One value that stands for many results. */
export const digest = (results) =>
  results.reduce((hash, bytes) => hash.update(bytes), createHash('sha256')).digest('hex');
