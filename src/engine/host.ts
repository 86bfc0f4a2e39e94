// What the engine asks of its host. No other file of the engine touches `process`.

interface Globals {
  process?: { env?: Record<string, string | undefined> };
  Deno?: { permissions?: { querySync(request: object): { state: string } } };
}

/** False where Deno would refuse `request`, or stop to ask the user. */
function isPermitted(request: object): boolean {
  const state = (globalThis as Globals).Deno?.permissions?.querySync(request).state;
  return !state || state === 'granted';
}

/**
 * An environment variable, where there are any and reading one needs no prompt. A page has none, and
 * sets a global of that name.
 */
export function setting(variable: string): string | undefined {
  const global = (globalThis as Record<string, unknown>)[variable];
  // An element with such an id is a global too.
  if (typeof global === 'string') return global;
  if (!isPermitted({ name: 'env', variable })) return undefined;
  return (globalThis as Globals).process?.env?.[variable];
}

/**
 * True on workerd. There a request's timers and promises are its own: no other request may wait
 * for them, and they vanish with it. `WebSocketPair` marks it at every compatibility date.
 */
export function isolatesRequests(): boolean {
  return 'WebSocketPair' in globalThis;
}

/** Whether this build is for hosts that may have the addon, and with it a thread pool. */
export const MAY_HAVE_ADDON: boolean = BUILD === 'node' || BUILD === 'react-native';
export const MAY_HAVE_WASM: boolean = BUILD !== 'pure' && BUILD !== 'react-native';

/** The addon's exports, and how many of the host's threads it may use. Throws if there is none. */
export function openAddon(): { exports: unknown; countThreads(): number } {
  if (BUILD === 'node') return { exports: openAddonFile(), countThreads };
  const install = (globalThis as Record<symbol, unknown>)[Symbol.for('fleetcipher.addon')];
  if (typeof install !== 'function') {
    throw new Error('install fleetcipher-react-native, and import it first');
  }
  const exports = install();
  return { exports, countThreads: () => exports.threads };
}

/** `require` would do, but bundlers try to follow it. */
function openAddonFile(): unknown {
  if (isBuildingSnapshot()) throw new Error('a V8 snapshot cannot hold an addon');
  if (process.arch === 'arm' && String(Object(process.config.variables).arm_version) === '6') {
    throw new Error('the addon needs ARMv7');
  }
  const path = addonPath();
  if (!isPermitted({ name: 'ffi', path })) throw new Error('Deno runs without --allow-ffi');
  if (process.platform === 'linux' && isCutShort(path)) throw new Error(`${path} is cut short`);
  const module = { exports: {} };
  process.dlopen(module, path);
  return module.exports;
}

/** `node:v8` is slow to load, so it is asked only on a sign: such a build has no WebAssembly. */
function isBuildingSnapshot(): boolean {
  if ('WebAssembly' in globalThis) return false;
  return Boolean(process.getBuiltinModule?.('node:v8').startupSnapshot.isBuildingSnapshot());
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
    // Anything but a little-endian ELF file is for `dlopen` to judge.
    if (header.getUint32(0) !== 0x7f454c46 || header.getUint8(5) !== 1) return false;
    const [startAt, sizesAt] = header.getUint8(4) === 2 ? [40, 58] : [32, 46];
    const tableStart = header.getUint32(startAt, true);
    const tableBytes = header.getUint16(sizesAt, true) * header.getUint16(sizesAt + 2, true);
    return fs.fstatSync(file).size < tableStart + tableBytes;
  } finally {
    fs.closeSync(file);
  }
}

const LIBUV_DEFAULT_THREADS = 4;

/** No more than there are cores, and on Node all but one of a pool that file I/O needs too. */
function countThreads(): number {
  // Importing `node:os` would break some bundles.
  const cores =
    globalThis.navigator?.hardwareConcurrency ??
    process.getBuiltinModule?.('node:os').availableParallelism() ??
    LIBUV_DEFAULT_THREADS;
  if (process.versions.bun || process.versions.deno) return cores;
  const size = setting('UV_THREADPOOL_SIZE');
  // libuv takes a value that is not a number as 0, and 0 as 1.
  const threads = size === undefined ? LIBUV_DEFAULT_THREADS : Number.parseInt(size, 10) || 1;
  return Math.max(1, Math.min(cores, threads - 1));
}

/** Gives memory that has not been zeroed, where the host has such a way. It throws if it has none. */
export const allocateUninitialised: ((length: number) => ArrayBuffer) | undefined =
  BUILD === 'node' ? /* @__PURE__ */ captureAllocator() : undefined;

function captureAllocator(): ((length: number) => ArrayBuffer) | undefined {
  // Under Jest, `Buffer` is of another realm, and so would the `.buffer` of each result be.
  if (!(globalThis.Buffer?.prototype instanceof Uint8Array)) return undefined;
  const { allocUnsafeSlow } = Buffer;
  return (length) => allocUnsafeSlow(length).buffer;
}
