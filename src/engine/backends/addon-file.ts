// Finds and opens the addon file. `require` would do, but bundlers try to follow it.

import { isPermitted } from './environment.js';

/**
 * `join` of `node:path`, which the build fills in. CommonJS requires it only at the call: bundled
 * into an ES module, it has no `require`, and must still load and go on to WebAssembly.
 */
declare function joinPath(folder: string, file: string): string;

/** The exports of the addon beside this module. Throws if there is none that this host can load. */
export function openAddonFile(): unknown {
  const path = addonPath();
  if (!isPermitted({ name: 'ffi', path })) throw new Error('Deno runs without --allow-ffi');
  if (process.platform === 'linux' && isCutShort(path)) throw new Error(`${path} is cut short`);
  const module = { exports: {} };
  process.dlopen(module, path);
  return module.exports;
}

/**
 * Both forms spell out the whole path, so that a tracer can work out which files a deployment needs.
 * Turbopack follows only `join`, and an older `@vercel/nft` only the URL in an ES module.
 */
function addonPath(): string {
  const system = `${process.platform}-${process.arch}`;
  // Node has `import.meta.dirname` from 20.11.
  if (import.meta.dirname) return joinPath(import.meta.dirname, `fleetcipher-${system}.node`);
  if (!import.meta.url) throw new Error('this bundle does not know which folder it is in');
  // Not `new URL(file, import.meta.url)`, which bundlers take for an asset to include.
  const { host, pathname } = new URL(`${import.meta.url}/../fleetcipher-${system}.node`);
  const path = decodeURIComponent(pathname);
  if (process.platform !== 'win32') return path;
  return (host ? `//${host}${path}` : path.slice(1)).replaceAll('/', '\\');
}

/**
 * Linux maps a library without checking its length, so half a file kills the process with SIGBUS
 * where other systems report an error. An ELF file ends with its table of sections.
 */
function isCutShort(path: string): boolean {
  const fs = process.getBuiltinModule?.('node:fs');
  if (!fs || !isPermitted({ name: 'read', path })) return false;
  const file = fs.openSync(path, 'r');
  try {
    const header = new DataView(new ArrayBuffer(64));
    fs.readSync(file, header, 0, 64, 0);
    // Anything but a 64-bit little-endian ELF file is for `dlopen` to judge.
    if (header.getUint32(0) !== 0x7f454c46 || header.getUint16(4) !== 0x0201) return false;
    const tableStart = header.getUint32(40, true);
    const tableBytes = header.getUint16(58, true) * header.getUint16(60, true);
    return fs.fstatSync(file).size < tableStart + tableBytes;
  } finally {
    fs.closeSync(file);
  }
}
