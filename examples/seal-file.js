// Seals a file, opens it again, and compares. Nothing is written.
//
//   npm start [-- FILE]

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { engine, generateKey, open, seal } from 'fleetcipher';

// npm runs a script in the package's folder, and says in INIT_CWD where the user was.
const path = resolve(process.env.INIT_CWD ?? '', process.argv[2] ?? process.execPath);

/** @returns {Buffer} */
function read() {
  try {
    return readFileSync(path);
  } catch (error) {
    console.error(`Cannot read ${path}: ${/** @type {Error} */ (error).message}`);
    process.exit(1);
  }
}

/** @param {string} what @param {() => Uint8Array} work */
function timed(what, work) {
  const start = performance.now();
  const result = work();
  const ms = performance.now() - start;
  console.log(`${what.padEnd(8)}${ms.toFixed(1)} ms, ${(data.length / ms / 1e3).toFixed(0)} MB/s`);
  return result;
}

const data = read();
const { name, isa, skipped } = engine();
console.log(`file    ${path} (${data.length.toLocaleString('en')} bytes)`);
console.log(`engine  ${name} (${isa})`);
for (const reason of skipped) console.log(`        left out ${reason.split('\n')[0]}`);
if (skipped.length > 0 && !process.env.FLEETCIPHER_ENGINE) {
  console.log('        `npm run build` says what the faster engines need.');
}

const key = generateKey();
const sealed = timed('seal', () => seal(key, data));
const opened = timed('open', () => open(key, sealed));
const isSame = data.equals(opened);
console.log(isSame ? 'The opened bytes equal the file.' : 'The opened bytes DIFFER from the file.');
process.exitCode = isSame ? 0 : 1;
