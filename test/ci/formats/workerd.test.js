// On workerd a stream encrypts or throws. Before 2022-11-30 its TransformStream does neither.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { test } from 'node:test';
import { ageDecrypt, ageEncrypt } from 'fleetcipher/age';
import { decryptBytes, encryptBytes } from 'fleetcipher/stream';
import { assertBytes, seeded } from '../../support/bytes.js';
import { COMPATIBILITY_DATES, serveOnWorkerd } from '../../support/workerd.js';

const key = new Uint8Array(32).fill(7);
const data = seeded('workerd').bytes(700_000);

/** Sends part of an upload, and resets the connection once the first of the answer has come. */
async function resetMidway(port) {
  const socket = connect(port, '127.0.0.1');
  const headers = `Host: localhost\r\nContent-Length: ${2 * data.length}`;
  socket.write(`POST /ageAsItArrives HTTP/1.1\r\n${headers}\r\n\r\n`);
  socket.write(data);
  await once(socket, 'data');
  socket.resetAndDestroy();
}

for (const date of COMPATIBILITY_DATES) {
  test(`the formats on workerd at ${date}`, async (t) => {
    const port = await serveOnWorkerd(t, new URL('workerd-app.js', import.meta.url), date);
    async function call(name, body) {
      const response = await fetch(`http://127.0.0.1:${port}/${name}`, { method: 'POST', body });
      if (!response.ok) throw new Error(await response.text());
      return new Uint8Array(await response.arrayBuffer());
    }

    assertBytes(decryptBytes(key, await call('encryptBytes', data)), data);
    assertBytes(await ageDecrypt(key, await call('ageEncrypt', data)), data);
    if (date < '2022-11-30') {
      for (const name of [
        'encryptStream',
        'decryptStream',
        'ageEncryptStream',
        'ageDecryptStream',
      ]) {
        await assert.rejects(call(name, 'forged'), /ERR_ENGINE_UNAVAILABLE: .* 2022-11-30/);
      }
      return;
    }
    assertBytes(decryptBytes(key, await call('encryptStream', data)), data);
    assertBytes(await call('decryptStream', encryptBytes(key, data)), data);
    assertBytes(await ageDecrypt(key, await call('ageEncryptStream', data)), data);
    assertBytes(
      await call('ageDecryptStream', await ageEncrypt(key, data, { workFactor: 2 })),
      data,
    );
    await assert.rejects(call('decryptStream', data.subarray(0, 100)), /does not match/);

    // More than the budget has buffers.
    await Promise.all(Array.from({ length: 20 }, () => resetMidway(port)));
    assertBytes(await ageDecrypt(key, await call('ageAsItArrives', data)), data);
  });
}
