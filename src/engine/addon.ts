import { openAddonFile } from './addon-file.js';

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
    const exports = openAddonFile() as Addon;
    if (exports.version !== VERSION) {
      throw new Error(`the addon is version ${exports.version}, not ${VERSION}`);
    }
    addon = exports;
  }
  return addon;
}
