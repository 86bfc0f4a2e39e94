// What a deployment takes along, and what fits in it.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';
import { programs } from '../../runtimes/index.js';
import { run, temporaryFolder } from '../../support/package.js';
import { importTool, installApp } from './support/app.js';
import { assertReport } from './support/report.js';
import { bundleForWorkerd } from './support/workerd.js';

const app = installApp();

for (const entry of ['main.js', 'main.cjs']) {
  test(`the files that @vercel/nft traces from ${entry}: native`, async () => {
    const { nodeFileTrace } = await importTool('@vercel/nft');
    const { fileList } = await nodeFileTrace([join(app, entry)], { base: app });
    const cwd = temporaryFolder();
    for (const file of fileList) cpSync(join(app, file), join(cwd, file));
    assertReport(run(process.execPath, [entry], { cwd }).stdout, 'native');
  });
}

// Cloudflare enforces its limit and workerd alone does not, so the process's growth is measured.
describe("the costs that docs/platforms.md gives for workerd's 128 MB", () => {
  async function growthOf(t, call) {
    writeFileSync(
      join(app, 'cost.js'),
      `import { ageEncryptStream } from 'fleetcipher/age';
      import { argon2idAsync } from 'fleetcipher/kdf';
      const age = (options) =>
        new Response(new Response('text').body.pipeThrough(ageEncryptStream('a', options))).text();
      const argon2id = (options) => argon2idAsync('a', 'some salt', options);
      export default { async test() {
        await ${call};
        console.log('done');
        await scheduler.wait(60_000);
      } };`,
    );
    const cwd = await bundleForWorkerd(app, 'cost.js');
    const child = spawn(programs.workerd, ['test', 'config.capnp'], { cwd });
    t.after(() => child.kill('SIGKILL'));
    for await (const line of createInterface(child.stdout)) {
      const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
      const bytes = (field) => 1024 * status.match(new RegExp(`${field}:\\s*(\\d+)`))[1];
      // The program's own pages are no part of an isolate.
      if (line === 'done') return bytes('VmHWM') - bytes('RssFile');
    }
    assert.fail(`${call} did not end`);
  }

  for (const [call, fits] of [
    ['age({ workFactor: 16 })', true],
    ['age({ workFactor: 17 })', false],
    ['argon2id({ m: 65536, t: 3, p: 4 })', true],
  ]) {
    test(`${call} ${fits ? 'fits' : 'does not'}`, async (t) => {
      const bytes = await growthOf(t, call);
      t.diagnostic(`${Math.round(bytes / 1e6)} MB`);
      assert.equal(bytes < 128e6, fits);
    });
  }
});
