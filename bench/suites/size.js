// What the package adds to a bundle.

import { bundleSizes } from '../../scripts/support/sizes.js';

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine }) {
  // The sizes do not depend on the engine that runs this, and js is always there.
  if (engine === 'js') yield* bundleSizes();
}
