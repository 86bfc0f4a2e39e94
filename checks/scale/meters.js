// Time and memory, in forms that another process on the machine does not disturb much.

export const MIB = 2 ** 20;

/** How much slower a byte may get. A shared machine drifts by 2; a quadratic cost gives 7 or more. */
export const MOST_SLOWDOWN = 3;

/** The processor time of all threads. */
export function seconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export const peakMemory = () => 1024 * process.resourceUsage().maxRSS;

/** @param {number} bytes */
export const mib = (bytes) => `${(bytes / MIB).toFixed(1)} MiB`;

/**
 * @typedef {object} Outcome
 * @property {Record<string, boolean>} holds each thing that must be true
 * @property {string} figures
 * @property {string} [tag] to be compared among engines
 *
 * @typedef {object} Part
 * @property {string[]} subjects
 * @property {Record<string, string>} controls faulty subjects, and what each must fail
 * @property {string[]} [flags] for Node
 * @property {(subject: string, size: number) => Promise<Outcome>} run
 */
