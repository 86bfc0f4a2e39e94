// The command as a whole process: its speed beside age's on a cached file, and its peak memory.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { medians } from '../measure.js';
import { MiB, random } from '../workload.js';

const GiB = 1024 * MiB;
const PAIRS = 3;
const CLI = fileURLToPath(new URL('../../dist/node/cli.cjs', import.meta.url));

/** A shell, in a folder of its own, in which `fleetcipher` is this build's command. */
class Workshop {
  folder = mkdtempSync(join(tmpdir(), 'fleetcipher-bench-'));

  /** @param {string} line @returns {Promise<{ ns: number, output: string }>} */
  async run(line) {
    const script = `set -o pipefail; fleetcipher() { "$NODE" $FLAGS "$CLI" "$@"; }; ${line}`;
    const start = performance.now();
    const child = spawn('bash', ['-c', script], {
      cwd: this.folder,
      env: { ...process.env, NODE: process.execPath, CLI },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const [parts, [status]] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
    if (status !== 0) throw new Error(`failed: ${line}`);
    return { ns: (performance.now() - start) * 1e6, output: parts.join('') };
  }

  /** @param {string} name */
  path = (name) => join(this.folder, name);
}

/** @param {Workshop} shop */
async function prepareFiles(shop) {
  const block = random(16 * MiB);
  const fd = openSync(shop.path('plain'), 'w');
  for (let written = 0; written < GiB; written += block.length) writeFileSync(fd, block);
  closeSync(fd);
  await shop.run('age-keygen -o identity 2> /dev/null && age -e -i identity plain > plain.age');
  await shop.run('fleetcipher encrypt -k key plain > plain.enc');
  // The formats differ, so what must agree is the plaintext. Syncing keeps the disk idle afterwards.
  await shop.run('fleetcipher decrypt -k key plain.enc | cmp - plain && sync plain*');
}

const RACES = [
  ['encrypt', 'fleetcipher encrypt -k key plain', 'age -e -i identity plain'],
  ['decrypt', 'fleetcipher decrypt -k key plain.enc', 'age -d -i identity plain.age'],
].flatMap(([verb, ours, theirs]) =>
  [
    ['stdout', '> /dev/null'],
    ['a pipe', '| cat > /dev/null'],
  ].map(([target, redirection]) => ({
    name: `command, ${verb} 1 GiB to ${target}`,
    ours: `${ours} ${redirection}`,
    theirs: `${theirs} ${redirection}`,
    // Through a pipe, a third process shares the cores: that row is for context.
    targets: target === 'stdout' ? { floor: 1.3, goal: 2.5 } : {},
  })),
);

/** @param {Workshop} shop @param {(typeof RACES)[number]} race */
async function compare(shop, { name, ours, theirs, targets }) {
  const pairs = [];
  // The system may have dropped a file from its cache since it was written.
  await shop.run('cat plain* > /dev/null');
  while (pairs.length < PAIRS) pairs.push([(await shop.run(ours)).ns, (await shop.run(theirs)).ns]);
  return {
    name,
    bytes: GiB,
    peer: 'age',
    ...medians(pairs),
    ...targets,
  };
}

/**
 * The larger peak of two processes: one encrypts a file, and the other decrypts from a pipe.
 *
 * @param {Workshop} shop @param {number} bytes
 */
async function peakMemory(shop, bytes) {
  const report = "require('fs').writeSync(3, process.resourceUsage().maxRSS + ' ')";
  writeFileSync(shop.path('peak.cjs'), `process.on('exit', () => ${report});`);
  // A file of holes, which takes no room on the disk.
  writeFileSync(shop.path('sparse'), '');
  truncateSync(shop.path('sparse'), bytes);
  const both = 'fleetcipher encrypt -k key sparse | fleetcipher decrypt -k key > /dev/null';
  const { output } = await shop.run(`FLAGS='-r ./peak.cjs'; exec 3>&1; ${both}`);
  return Math.max(...output.trim().split(' ').map(Number)) / 1024;
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine, isWanted }) {
  if (engine !== 'native' || process.platform === 'win32') return;
  const hasAge = !spawnSync('age', ['--version']).error;
  if (!hasAge) console.error("Left out: the command's speed, which needs age on PATH.");

  const shop = new Workshop();
  try {
    await shop.run('fleetcipher keygen -o key');
    const races = RACES.filter(({ name }) => hasAge && isWanted(name));
    if (races.length > 0) await prepareFiles(shop);
    for (const race of races) yield await compare(shop, race);

    for (const size of [1, 10]) {
      const name = `command, peak memory, ${size} GiB`;
      if (!isWanted(name)) continue;
      yield { name, value: await peakMemory(shop, size * GiB), unit: 'MiB', floor: 150, goal: 60 };
    }
  } finally {
    rmSync(shop.folder, { recursive: true, force: true });
  }
}
