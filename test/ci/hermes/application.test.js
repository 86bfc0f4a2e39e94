// An application that has installed both packages as released, on React Native's own Hermes.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { open, seal } from 'fleetcipher';
import { ageDecrypt, ageEncrypt } from 'fleetcipher/age';
import { decryptBytes, encryptBytes } from 'fleetcipher/stream';
import { hex, seeded, toHex } from '../../support/bytes.js';
import { bundle, linkModules, runBytecode } from '../../support/hermes.js';
import { releaseTarball } from '../../support/package.js';
import { assertReport } from '../package/support/report.js';
import { assertOtherAnswers, given } from '../package/support/subpaths.js';
import { install } from './install.js';

const { project, contents } = install(releaseTarball());
const bytecode = await bundle(new URL('app/index.js', import.meta.url), { project });

/** @param host options of `runBytecode`, and `setup` for app/index.js */
function play(scenario, given, { setup, ...host }) {
  const output = runBytecode(bytecode, { ...host, input: { scenario, given, ...setup } });
  const { outcome, error } = JSON.parse(output);
  assert.equal(error, undefined);
  return outcome;
}

/** What holds on either engine. */
function testLibrary(engine, host, abortedBytes) {
  test('every subpath gives the known answers', () => {
    const [report, others] = play('answers', given, host);
    assertReport(report, engine, { hasStreams: false });
    assertOtherAnswers(others, { hasSubtle: false });
  });

  test("it and Node open each other's sealed values, Cobblestone messages and age files", async () => {
    const random = seeded(1);
    // More than one chunk in both formats.
    const [key, data, passphrase] = [random.bytes(32), random.bytes(70_000), 'Grüße, 世界 🔑'];
    const written = {
      sealed: toHex(seal(key, data)),
      cobblestone: toHex(encryptBytes(key, data)),
      armored: await ageEncrypt(passphrase, data, { workFactor: 4, armor: true }),
    };
    const rewritten = play('rewrite', { key: toHex(key), passphrase, ...written }, host);
    assert.deepEqual(open(key, hex(rewritten.sealed)), data);
    assert.deepEqual(decryptBytes(key, hex(rewritten.cobblestone)), data);
    assert.deepEqual(await ageDecrypt(passphrase, rewritten.armored), data);
  });

  test("React Native's AbortController stops calls, and errors keep their codes", () => {
    assert.deepEqual(play('aborts', { bytes: abortedBytes }, host), {
      aborted: Array(5).fill('AbortError'),
      forged: 'ERR_AUTHENTICATION',
      opens: true,
    });
  });
}

describe('without the native module', () => {
  testLibrary('js', { setup: { withoutPackage: true, withPolyfill: true } }, 2 ** 18);

  test('engine() says what to install', () => {
    const { name, skipped } = play('engine', undefined, { setup: { withoutPackage: true } });
    assert.equal(name, 'js');
    assert.match(skipped.join(), /fleetcipher-react-native/);
  });

  test('in Expo Go the import does no harm, and engine() says what to build', () => {
    const { name, skipped } = play('engine', undefined, {});
    assert.equal(name, 'js');
    assert.match(skipped.join(), /Expo Go, use a development build/);
  });
});

for (const processor of ['x64', 'arm64']) {
  describe(`with the native module on ${processor}`, () => {
    const host = { processor, modules: linkModules(contents, processor) };
    testLibrary('native', host, 2 ** 22);

    test('it uses the vector instructions', () => {
      const { isa } = play('engine', undefined, host);
      assert.match(isa, processor === 'arm64' ? /^neon/ : /^(sse|avx)/);
    });

    test('random bytes need no polyfill, and differ from one start to the next', () => {
      const [first, second] = [0, 1].map(() => play('randomValues', undefined, host));
      for (const name of Object.keys(first)) assert.notEqual(first[name], second[name], name);
    });

    test('async ciphers and password hashes work on other threads', () => {
      for (const [name, times] of Object.entries(play('offThread', undefined, host))) {
        const message = `${name}: ${JSON.stringify(times)}`;
        assert.ok(times.agrees && times.asyncElsewhere > times.syncHere / 4, message);
      }
    });

    test('the addon refuses odd arguments with a coded error', () => {
      // Each exception is slow in an emulator.
      const errors = play('oddArguments', { kinds: processor === 'x64' ? undefined : 3 }, host);
      assert.deepEqual(Object.keys(errors), ['TypeError ERR_INVALID_ARGUMENT']);
    });

    test('a reload with calls under way is safe, and leaks nothing', () => {
      // glibc then unmaps a long array as it is freed, so that a late write to one is a crash.
      const env = {
        MALLOC_MMAP_THRESHOLD_: '65536',
        MALLOC_PERTURB_: '165',
        GLIBC_TUNABLES: 'glibc.malloc.tcache_count=0',
      };
      const lives = processor === 'x64' ? 20 : 10;
      const history = play('reloads', { lives }, { ...host, env });
      assert.deepEqual(
        history.map((it) => it.threads),
        Array(lives).fill(history[0].threads),
      );
      // The median passes over the C library's caches, which fill once. Lives are of two kinds.
      function growthInTwoLives(name) {
        const growths = history.slice(3).map((it, i) => it[name] - history[i + 1][name]);
        return growths.sort((a, b) => a - b)[growths.length >> 1];
      }
      // No allocation takes less.
      assert.ok(growthInTwoLives('allocatedBytes') < 32, JSON.stringify(history));
      // Argon2's memory is mapped, not allocated. An emulator's own memory grows.
      if (processor !== 'x64') return;
      assert.ok(growthInTwoLives('residentBytes') < 2 ** 19, JSON.stringify(history));
    });
  });
}
