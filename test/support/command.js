import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/node/cli.cjs', import.meta.url));

export function assertSucceeds({ status, stderr, stdout }) {
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  return stdout;
}

export function assertFails({ status, stderr }, expectedStatus, message) {
  assert.match(stderr, /^fleetcipher: [^\n]+\n(Try [^\n]+\n)?$/);
  assert.match(stderr, message);
  assert.equal(status, expectedStatus, stderr);
}

/** Polls until `condition` holds. */
export async function until(condition, what) {
  for (let tries = 0; !condition(); tries++) {
    if (tries === 6000) throw new Error(`gave up waiting for ${what()}`);
    await sleep(10);
  }
}

/** A new folder with the given files, which is removed when the test `t` ends. */
export function scratch(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'fleetcipher-'));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const write = (name, content) => writeFileSync(path(name), content);
  for (const [name, content] of Object.entries(files)) write(name, content);

  /** Starts a program there, with no terminal. `result` settles when it has ended. */
  function start(program, args, env) {
    // Loading extra certificates would double the time that Node takes to start.
    const environment = { ...process.env, ...env, NODE_EXTRA_CA_CERTS: undefined };
    const child = spawn(program, args, { cwd: folder, env: environment, detached: true });
    t.after(() => child.kill('SIGKILL'));
    const [stdout, stderr] = [[], []];
    child.stdout.on('data', (part) => stdout.push(part));
    child.stderr.on('data', (part) => stderr.push(part));
    // A program that fails may leave its input unread.
    child.stdin.on('error', () => {});
    const result = new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (status, signal) => {
        resolve({ status, signal, stdout: Buffer.concat(stdout), stderr: stderr.join('') });
      });
    });
    const output = () => Buffer.concat(stdout).toString();
    return { child, result, output, errors: () => stderr.join('') };
  }

  function exec(program, args, input, env) {
    const { child, result } = start(program, args, env);
    child.stdin.end(input);
    return result;
  }

  const shellEnv = { SHELL: '/bin/sh', NODE: process.execPath, CLI, TERM: 'xterm' };
  const inShell = (line) => `fleetcipher() { "$NODE" "$CLI" "$@"; }; ${line}`;

  return {
    path,
    write,
    read: (name) => readFileSync(path(name)),
    list: () => readdirSync(folder).sort(),
    exec,
    spawn: start,
    /** The command, given its arguments separated by spaces. */
    start: (line) => start(process.execPath, [CLI, ...line.split(' ')]),
    run: (line, input, env) =>
      exec(process.execPath, [CLI, ...line.split(' ').filter(Boolean)], input, env),
    shell: (line, input) => exec('sh', ['-c', inShell(line)], input, shellEnv),

    /** Runs a shell line on a real terminal, and types each answer when a new prompt shows. */
    async terminal(line, answers = []) {
      const { child, result, output } = start(
        'script',
        ['-qec', inShell(line), '/dev/null'],
        shellEnv,
      );
      const prompts = () => output().match(/passphrase[^:\n]*: /gi)?.length ?? 0;
      for (const [index, answer] of answers.entries()) {
        await until(() => prompts() > index, output);
        // age shows its prompt before it turns echo off.
        await sleep(50);
        child.stdin.write(answer);
      }
      const { status } = await result;
      return { status, screen: output() };
    },
  };
}
