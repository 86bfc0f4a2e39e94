// age-encryption, a real dependant of @noble/ciphers, on this package and on noble.

import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../../scripts/build/paths.js';
import { installIn } from '../../scripts/support/run.js';
import { MiB, random, sizeName } from '../workload.js';

const SIZE = 4 * MiB;
const ORACLES = join(root, 'test', 'oracles', 'node_modules');

/**
 * Imports a copy of age-encryption that finds `ciphers` as its @noble/ciphers, as an override would
 * arrange.
 *
 * @param {string} ciphers a package's folder @returns {Promise<any>}
 */
async function ageOn(ciphers) {
  const folder = mkdtempSync(join(tmpdir(), 'fleetcipher-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  const age = join(folder, 'age');
  cpSync(join(ORACLES, 'age-encryption'), age, { recursive: true, dereference: true });
  const links = {
    [join(folder, 'node_modules')]: ORACLES,
    [join(age, 'node_modules', '@noble', 'ciphers')]: ciphers,
  };
  for (const [link, to] of Object.entries(links)) {
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(to, link, 'junction');
  }
  return import(pathToFileURL(join(age, 'dist', 'index.js')).href);
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ isWanted }) {
  /** @param {string} method */
  const rowName = (method) => `age-encryption ${method}, ${sizeName(SIZE)}`;
  if (!['encrypt', 'decrypt'].map(rowName).some(isWanted)) return;
  installIn('test/oracles');

  const packages = [await ageOn(root), await ageOn(join(ORACLES, '@noble', 'ciphers'))];
  const identity = await packages[0].generateIdentity();
  const recipient = await packages[0].identityToRecipient(identity);
  const [ours, noble] = packages.map(({ Encrypter, Decrypter }) => {
    const [encrypter, decrypter] = [new Encrypter(), new Decrypter()];
    encrypter.addRecipient(recipient);
    decrypter.addIdentity(identity);
    return { encrypter, decrypter };
  });
  const data = random(SIZE);
  const file = await noble.encrypter.encrypt(data);
  const name = 'age-encryption on noble';

  yield {
    name: rowName('encrypt'),
    bytes: SIZE,
    isAsync: true,
    run: () => ours.encrypter.encrypt(data),
    peers: [
      {
        name,
        isAsync: true,
        run: () => noble.encrypter.encrypt(data),
        // Each file has a random key.
        agrees: (a, b) => a.length === b.length,
      },
    ],
  };
  yield {
    name: rowName('decrypt'),
    bytes: SIZE,
    isAsync: true,
    run: () => ours.decrypter.decrypt(file),
    peers: [{ name, isAsync: true, run: () => noble.decrypter.decrypt(file) }],
  };
}
