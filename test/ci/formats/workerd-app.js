// Answers a request with its body after the function that its path names, or with the error.

import * as age from 'fleetcipher/age';
import * as stream from 'fleetcipher/stream';

const key = new Uint8Array(32).fill(7);
const bytesOf = async (source) => new Uint8Array(await new Response(source).arrayBuffer());

const CONVERSIONS = {
  encryptStream: (body) => bytesOf(body.pipeThrough(stream.encryptStream(key))),
  decryptStream: (body) => bytesOf(body.pipeThrough(stream.decryptStream(key))),
  ageEncryptStream: (body) =>
    bytesOf(body.pipeThrough(age.ageEncryptStream(key, { workFactor: 2 }))),
  ageDecryptStream: (body) => bytesOf(body.pipeThrough(age.ageDecryptStream(key))),
  ageAsItArrives: (body) => body.pipeThrough(age.ageEncryptStream(key, { workFactor: 8 })),
  encryptBytes: async (body) => stream.encryptBytes(key, await bytesOf(body)),
  ageEncrypt: async (body) =>
    age.ageEncrypt(key, await bytesOf(body), { workFactor: 2, armor: true }),
};

export default {
  async fetch({ url, body }) {
    try {
      return new Response(await CONVERSIONS[new URL(url).pathname.slice(1)](body));
    } catch (error) {
      return new Response(`${error.code}: ${error.message}`, { status: 500 });
    }
  },
};
