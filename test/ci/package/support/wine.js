import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tools } from '../../../../scripts/build/paths.js';
import { run } from '../../../support/package.js';

const env = {
  WINEPREFIX: join(tools, 'wine'),
  WINEDEBUG: '-all',
  // Or Wine offers to download Mono and Gecko.
  WINEDLLOVERRIDES: 'mscoree,mshtml=',
};

/** Starts Wine for the test `t`. Gives a function that runs Node for Windows, and gives its output. */
export function windowsNode(t, cwd) {
  t.after(() => run('wineserver', ['--wait'], { env }));
  run('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
  return (...args) => {
    // Node cannot use the pipes that Wine gives it.
    const path = join(cwd, 'wine.txt');
    const file = openSync(path, 'w');
    const node = join(tools, 'node-windows', 'bin', 'node.exe');
    run('wine', [node, ...args], { cwd, env, stdio: ['ignore', file, file] });
    closeSync(file);
    return readFileSync(path, 'utf8');
  };
}
