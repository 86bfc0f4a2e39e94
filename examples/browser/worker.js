// The Worker that job.js starts.

import { convert } from './convert.js';
import { messageOf } from './dom.js';

/** @typedef {{ fraction: number } | { result: Blob } | { error: string }} Report */

/** @param {Report} report */
const send = (report) => postMessage(report);

addEventListener('message', async ({ data: { file, isEncrypting, passphrase } }) => {
  let shown = -1;
  /** @param {number} fraction */
  function onProgress(fraction) {
    if (fraction - shown < 0.01) return;
    shown = fraction;
    send({ fraction });
  }
  try {
    send({ result: await convert(file, { isEncrypting, passphrase, onProgress }) });
  } catch (error) {
    send({ error: messageOf(error) });
  }
});
