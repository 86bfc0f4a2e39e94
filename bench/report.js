// The results of the benchmark, and how they are printed.

/**
 * A measure that is not a race, where less is better: a size, a stall, a peak of memory.
 *
 * @typedef {object} Figure
 * @property {string} name
 * @property {number} value
 * @property {string} unit
 * @property {number} [floor] the most that it should be
 * @property {number} [goal]
 */

/**
 * @typedef {object} Comparison
 * @property {string} name
 * @property {number} bytes
 * @property {string} peer
 * @property {number} ourNs
 * @property {number} peerNs
 * @property {number} ratio our speed divided by the peer's
 * @property {number} [floor]
 * @property {number} [goal]
 */

/** @typedef {(Figure | Comparison) & { suite: string, engine: string, isa: string }} Result */
/** @typedef {Result & { host: string, runtime: string }} HostResult */

/** @param {boolean} applies @param {number} floor @param {number} goal */
export const target = (applies, floor, goal) => (applies ? { floor, goal } : {});

/** @param {Figure | Comparison} result */
export function missesFloor(result) {
  if (result.floor === undefined) return false;
  return 'ratio' in result ? result.ratio < result.floor : result.value > result.floor;
}

/** As in "9 of 10". @param {(Figure | Comparison)[]} results */
export function floorsMet(results) {
  const floors = results.filter(({ floor }) => floor !== undefined);
  return `${floors.length - floors.filter(missesFloor).length} of ${floors.length}`;
}

/** A time for short inputs, and a rate for long ones. @param {number} bytes @param {number} ns */
export function speed(bytes, ns) {
  if (bytes > 1024 && bytes / ns < 0.01) return `${((1000 * bytes) / ns).toFixed(2)} MB/s`;
  if (bytes > 1024) return `${(bytes / ns).toFixed(bytes / ns < 0.1 ? 3 : 2)} GB/s`;
  return ns < 1e6 ? `${Math.round(ns)} ns` : `${(ns / 1e6).toFixed(1)} ms`;
}

/** @param {Figure | Comparison} result */
export function describe(result) {
  const goal = result.goal ? `, goal ${result.goal}` : '';
  const floor = result.floor ? `  floor ${result.floor}${goal}` : '';
  const body =
    'ratio' in result
      ? `${speed(result.bytes, result.ourNs).padStart(11)}  ${result.peer.padEnd(16)}` +
        `${speed(result.bytes, result.peerNs).padStart(11)}  ${result.ratio.toFixed(2).padStart(6)}x`
      : `${result.value.toFixed(1)} ${result.unit}`.padStart(11);
  return `${result.name.padEnd(50)}${body}${floor}${missesFloor(result) ? '  MISSED' : ''}`;
}
