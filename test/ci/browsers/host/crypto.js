// What `seeded` in test/support/bytes.js needs of `node:crypto`, for a page.

import { ctr } from 'fleetcipher/aes';
import { sha256 } from 'fleetcipher/hash';

export const createHash = () => ({
  update: (text) => ({ digest: () => sha256(new TextEncoder().encode(text)) }),
});

export function createCipheriv(_, key) {
  let calls = 0;
  return { update: (zeros) => ctr(key, sha256(Uint8Array.of(calls++)).slice(16)).encrypt(zeros) };
}
