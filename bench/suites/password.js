// Logins against bcrypt's strings.

import { verifyPassword } from 'fleetcipher/password';
import { load } from '../peers/index.js';

const password = 'correct horse battery staple';

/** @type {Record<string, { name: string, floor?: number, goal?: number }>} */
const PEERS = {
  native: { name: 'bcrypt', floor: 0.95, goal: 1.2 },
  wasm: { name: 'bcryptjs', floor: 1, goal: 1.3 },
  js: { name: 'bcryptjs' },
};

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine }) {
  const { default: peer } = await load(PEERS[engine].name);
  const stored = await peer.hash(password, 10);
  yield {
    name: 'verifyPassword, bcrypt at cost 10',
    bytes: password.length,
    isAsync: true,
    run: () => verifyPassword(stored, password),
    peers: [
      {
        ...PEERS[engine],
        isAsync: true,
        run: () => peer.compare(password, stored),
        agrees: (ours, theirs) => ours && theirs,
      },
    ],
  };
}
