// Times two functions against each other. A machine's speed drifts, so they take turns in short
// slices, and the result is the median of the ratios of neighbouring slices.

/**
 * Does one unit of work. `turn` counts the calls, so that it can change the nonce. For the same
 * turn, ours and the peer's must return the same bytes.
 *
 * @typedef {(turn: number) => unknown} Work
 */

/**
 * @typedef {object} Peer
 * @property {string} name
 * @property {Work} run
 * @property {number} [floor] the least that our speed, divided by the peer's, should be
 * @property {number} [goal]
 * @property {{ floor?: number, goal?: number }} [onBun] where the two above do not apply
 * @property {boolean} [isAsync]
 * @property {number} [sliceMs] how long each side runs at a time, if not the usual
 * @property {(ours: any, theirs: any) => boolean} [agrees] for results that cannot be equal bytes
 */

/**
 * @typedef {object} Race
 * @property {string} name
 * @property {number} bytes the data in one unit of work
 * @property {Work} run
 * @property {boolean} [isAsync]
 * @property {Peer[]} peers
 */

const WARM_UP_MS = 70;
const SLICE_MS = 4;
const [FEWEST_PAIRS, MOST_PAIRS] = [5, 15];
/** Slow work stops at the fewest pairs once it has taken this long. */
const ENOUGH_MS = 600;

/** @param {number[]} values */
export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** @param {number[][]} pairs our nanoseconds and the peer's */
export const medians = (pairs) => ({
  ourNs: median(pairs.map(([ours]) => ours)),
  peerNs: median(pairs.map(([, theirs]) => theirs)),
  ratio: median(pairs.map(([ours, theirs]) => theirs / ours)),
});

/** @param {Race | Peer} side @param {number} calls @returns {Promise<number>} ns per call */
async function time({ run, isAsync }, calls) {
  const start = performance.now();
  if (isAsync) for (let turn = 0; turn < calls; turn++) await run(turn);
  else for (let turn = 0; turn < calls; turn++) run(turn);
  return ((performance.now() - start) * 1e6) / calls;
}

/** @param {Race | Peer} side @param {number} sliceMs @returns {Promise<number>} the calls that fill a slice */
async function warmUp(side, sliceMs) {
  let calls = 1;
  for (const end = performance.now() + WARM_UP_MS; performance.now() < end; ) {
    const fitting = Math.ceil((sliceMs * 1e6) / (await time(side, calls)));
    calls = Math.min(fitting, 4 * calls);
  }
  return calls;
}

/** @param {Race} race @param {Peer} peer */
async function checkAgreement(race, peer) {
  for (const turn of [0, 1]) {
    const result = await race.run(turn);
    // A copy, since both may write to one buffer.
    const ours = result instanceof Uint8Array ? new Uint8Array(result) : result;
    const theirs = /** @type {Uint8Array} */ (await peer.run(turn));
    const agrees = peer.agrees ?? ((a, b) => Buffer.compare(a, b) === 0);
    if (!agrees(ours, theirs)) throw new Error(`${race.name}: ${peer.name} gives other bytes`);
  }
}

/** @param {Race} race @param {Peer} peer @param {number} [sliceMs] longer for a coarse clock */
export async function measure(race, peer, sliceMs = SLICE_MS) {
  await checkAgreement(race, peer);
  const [ourCalls, theirCalls] = [await warmUp(race, sliceMs), await warmUp(peer, sliceMs)];
  const pairs = [];
  // A peer without a floor is there for context, and gets less time.
  const end = performance.now() + (peer.floor ? ENOUGH_MS : 0);
  while (pairs.length < (performance.now() < end ? MOST_PAIRS : FEWEST_PAIRS)) {
    pairs.push([await time(race, ourCalls), await time(peer, theirCalls)]);
  }
  return medians(pairs);
}
