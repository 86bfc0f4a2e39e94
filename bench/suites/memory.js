// What a long synchronous call takes beyond its input and output.

import { xchacha20poly1305 } from 'fleetcipher/chacha';
import { MiB, random } from '../workload.js';

const peakMiB = () => process.resourceUsage().maxRSS / 1024;

/** @type {import('../worker.js').Suite} */
export default async function* ({ isWanted }) {
  const name = 'extra memory of a synchronous call, 1 GiB';
  if (!isWanted(name)) return;
  const memory = Buffer.alloc(1024 * MiB + 16, 1);
  const encrypt = (/** @type {number} */ length) =>
    xchacha20poly1305(random(32), random(24)).encrypt(memory.subarray(0, length), memory);
  // Loading and compiling the engine is no part of the call.
  encrypt(MiB);
  const before = peakMiB();
  encrypt(1024 * MiB);
  yield { name, value: peakMiB() - before, unit: 'MiB', floor: 16, goal: 1 };
}
