// The clients of `server.js`, on 127.0.0.1.

import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { MiB, random } from '../workload.js';
import { withChild } from './children.js';

const body = random(10 * MiB);

/** @param {number} port @param {number} length what is announced @param {number} sent */
function post(port, length, sent) {
  const headers = { 'content-length': length };
  const upload = request({ host: '127.0.0.1', port, method: 'POST', headers, agent: false });
  upload.write(body.subarray(0, sent));
  return upload;
}

/** The server's peak memory and the time, for whole uploads that all start at once. */
export function concurrent(
  /** @type {string} */ side,
  /** @type {number} */ count,
  /** @type {number} */ length,
) {
  return withChild('server.js', [side], async (next) => {
    const { port } = await next();
    const start = performance.now();
    const uploads = Array.from({ length: count }, async () => {
      const [response] = await once(post(port, length, length).end(), 'response');
      const encrypted = Number((await response.toArray()).join(''));
      if (!(encrypted >= length)) throw new Error(`${encrypted} of ${length} bytes came out`);
    });
    await Promise.all(uploads);
    const seconds = (performance.now() - start) / 1000;
    return { memory: (await next('memory')).peak / MiB, seconds };
  });
}

/** The server's growth for each upload that sends `length` bytes and then nothing. */
export function stalled(
  /** @type {string} */ side,
  /** @type {number} */ count,
  /** @type {number} */ length,
) {
  return withChild('server.js', [side], async (next) => {
    const { port } = await next();
    const before = await next('memory');
    // The server is killed under them.
    for (let i = 0; i < count; i++) post(port, 2 * length, length).on('error', () => {});
    let after = before;
    while (after.encrypted < count * length) {
      await sleep(50);
      after = await next('memory');
    }
    return { memory: (after.resident - before.resident) / count / MiB };
  });
}
