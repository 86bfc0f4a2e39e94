// The Worker that job.js starts.

import { convert } from './convert.js';
import { messageOf } from './dom.js';

/** @typedef {{ url: string, size: number }} Result the URL lasts as long as this Worker */
/** @typedef {{ fraction: number } | Result | { error: string }} Report */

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
    const result = await convert(file, { isEncrypting, passphrase, onProgress });
    send({ url: URL.createObjectURL(result), size: result.size });
  } catch (error) {
    send({ error: messageOf(error) });
  }
});
