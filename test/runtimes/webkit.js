// WebKitGTK, the nearest to Safari that runs on Linux. Puppeteer cannot drive it, so this speaks
// WebDriver (https://www.w3.org/TR/webdriver2/), behind those of Puppeteer's methods that tests use.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a program that ends no later than this process. */
function start(program, args, options) {
  const child = spawn(program, args, options);
  process.on('exit', () => child.kill());
  return child;
}

/** @param {string} xvfb @param {string} webDriver the paths of those programs */
export async function launchWebKit(xvfb, webDriver) {
  // It has no headless mode. Xvfb chooses a free display, and prints its number.
  const screen = start(xvfb, ['-displayfd', '1', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const display = Number(await once(screen.stdout, 'data'));
  const port = await freePort();
  const driver = start(webDriver, ['--host=127.0.0.1', `--port=${port}`], {
    env: { ...process.env, DISPLAY: `:${display}`, JSC_useSharedArrayBuffer: '1' },
    stdio: 'ignore',
  });

  async function send(method, path, parameters) {
    const body = JSON.stringify(parameters);
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }

  while (!(await send('GET', '/status').catch(() => false))) {
    if (driver.exitCode !== null) throw new Error(`${webDriver} did not start`);
    await sleep(50);
  }
  const capabilities = { alwaysMatch: { timeouts: { script: 180_000 } } };
  const session = `/session/${(await send('POST', '/session', { capabilities })).sessionId}`;

  const page = {
    goto: (url) => send('POST', `${session}/url`, { url }),
    /** @param {string | Function} code an expression, or a function to call with `args` */
    evaluate(code, ...args) {
      const script = `return (${code})${typeof code === 'function' ? '(...arguments)' : ''}`;
      return send('POST', `${session}/execute/sync`, { script, args });
    },
  };
  return {
    newPage: async () => page,
    close: () =>
      send('DELETE', session).finally(() => {
        driver.kill();
        screen.kill();
      }),
  };
}
