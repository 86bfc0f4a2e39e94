// Finds and loads the addon file. `require` would do, but bundlers try to follow it.

/** What `crates/node` exports. */
export interface Addon {
  readonly version: string;
  readonly level: number;
  run(frame: ArrayBuffer, input?: Uint8Array, output?: Uint8Array): void;
}

/** The package's version, which the build fills in. */
declare const VERSION: string;

let addon: Addon | undefined;

export function loadAddon(): Addon {
  if (!addon) {
    const module = { exports: {} as Addon };
    process.dlopen(module, `${folder()}/fleetcipher-${process.platform}-${process.arch}.node`);
    if (module.exports.version !== VERSION) {
      throw new Error(`the addon is version ${module.exports.version}, not ${VERSION}`);
    }
    addon = module.exports;
  }
  return addon;
}

function folder(): string {
  // Node has `import.meta.dirname` from 20.11.
  if (import.meta.dirname) return import.meta.dirname;
  const path = decodeURIComponent(import.meta.url.replace(/^file:\/\/|\/[^/]*$/g, ''));
  return process.platform === 'win32' ? path.replace(/^\//, '') : path;
}
