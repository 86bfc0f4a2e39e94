// Runs ./program.js on an addon as it is, and on a copy that does not scrub.

import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const program = fileURLToPath(new URL('program.js', import.meta.url));

/** The instruction `ret`, by ELF's number for the processor. */
const RETURN = { 62: [0xc3], 183: [0xc0, 0x03, 0x5f, 0xd6] };

/** A copy of `addon` in which the function `scrub` returns at once. */
function withoutScrubbing(t, addon) {
  const listing = execFileSync('readelf', ['--wide', '--sections', '--syms', addon]).toString();
  const [, address] = listing.match(/: (\w+) .*9processor5scrub/);
  const [, textAddress, textOffset] = listing.match(/ \.text +\w+ +(\w+) (\w+)/);
  const [at, start, offset] = [address, textAddress, textOffset].map((hex) => Number(`0x${hex}`));
  const file = readFileSync(addon);
  file.set(RETURN[file.readUInt16LE(18)], at - start + offset);
  const folder = mkdtempSync(join(tmpdir(), 'fleetcipher-'));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'faulty.node'), file);
  return join(folder, 'faulty.node');
}

async function search(addon, { command = [process.execPath], isa = '', isBrief = false }) {
  const env = { ...process.env, FLEETCIPHER_ENGINE: 'native', FLEETCIPHER_ISA: isa };
  const args = [
    ...command.slice(1),
    // V8 would compile and collect garbage on threads whose stacks are searched.
    '--single-threaded',
    // Its write barrier would save the vector registers, as JavaScript's last copy has left them.
    '--no-incremental-marking',
    program,
    addon,
    ...(isBrief ? ['--brief'] : []),
  ];
  return JSON.parse((await promisify(execFile)(command[0], args, { env })).stdout);
}

export async function assertCleanStacks(addon, options) {
  const { calls, main, pool } = await search(addon, options);
  assert.ok(calls > 100);
  assert.deepEqual({ main, pool }, { main: [], pool: [] });
}

export async function assertControlIsCaught(t, addon, options) {
  const { main, pool } = await search(withoutScrubbing(t, addon), { ...options, isBrief: true });
  for (const call of ['chacha20 encrypts 1016', 'hmac-sha512 encrypts 1016', 'openMany']) {
    assert.ok(main.includes(call), `nothing was found after ${call}, only after ${main}`);
  }
  for (const call of ['xchacha20poly1305 refuses', 'argon2idAsync']) {
    assert.ok(pool.includes(call), `nothing was found after ${call}, only after ${pool}`);
  }
}
