// Hex and base64. Ours use no table, and `Buffer`'s do.

import { base64ToBytes, bytesToBase64, bytesToHex, hexToBytes } from 'fleetcipher/utils';
import { alternating, KiB, MiB, random, sizeName } from '../workload.js';

const CODINGS = /** @type {const} */ ([
  { name: 'hex', encode: bytesToHex, decode: hexToBytes, floor: 0.2 },
  { name: 'base64', encode: bytesToBase64, decode: base64ToBytes, floor: 0.1 },
]);

/** A host joins the pieces of a string only when it is read. @param {string} text */
const flattened = (text) => (text.charCodeAt(0) > 0 ? text : '');

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine }) {
  for (const { name, encode, decode, floor } of CODINGS) {
    for (const bytes of [32, KiB, MiB]) {
      const data = alternating(() => random(bytes));
      const text = alternating((turn) => data(turn).toString(name));
      const peer = {
        name: 'Buffer',
        ...(engine === 'native' && bytes === KiB && { floor, goal: 1 }),
      };
      yield {
        name: `${name} encoding, ${sizeName(bytes)}`,
        bytes,
        run: (turn) => flattened(encode(data(turn))),
        peers: [
          { ...peer, run: (turn) => flattened(data(turn).toString(name)), agrees: Object.is },
        ],
      };
      yield {
        name: `${name} decoding, ${sizeName(bytes)}`,
        bytes,
        run: (turn) => decode(text(turn)),
        peers: [{ ...peer, run: (turn) => Buffer.from(text(turn), name) }],
      };
    }
  }
}
