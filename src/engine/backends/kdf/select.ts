import { CAN_LOAD_ADDON, loadNative } from '#native';
import { compiled } from '#wasm/kdf';
import { outOfMemory } from '../../../base/errors.js';
import { setting } from '../environment.js';
import { firstEngine } from '../select.js';
import { JS_KDF } from './js.js';
import { beginInAddon } from './native.js';
import { isInCore, type Kdf } from './request.js';
import type { KdfBackend } from './run.js';
import { beginInWasm } from './wasm.js';

/** With its module, on the wasm engine, for an executor that runs it on another thread. */
export interface ChosenKdfBackend extends KdfBackend {
  readonly module?: WebAssembly.Module;
}

let chosen: ChosenKdfBackend | undefined;

/** The engine that runs `kdf`: the one that is forced, or else the first that loads. */
export function kdfBackend(kdf: Kdf): ChosenKdfBackend {
  if (!isInCore(kdf)) return JS_KDF;
  chosen ??= firstEngine<ChosenKdfBackend>({
    native: CAN_LOAD_ADDON ? native : undefined,
    wasm: compiled && (() => wasm((compiled as () => WebAssembly.Module)())),
    js: () => JS_KDF,
  });
  return chosen;
}

function native(): KdfBackend {
  loadNative?.();
  return { name: 'native', begin: beginInAddon };
}

function wasm(module: WebAssembly.Module): ChosenKdfBackend {
  return {
    name: 'wasm',
    module,
    begin(derivation) {
      let instance: WebAssembly.Instance;
      try {
        instance = new WebAssembly.Instance(module);
      } catch {
        // V8 reserves gigabytes of addresses for each instance, however little memory it will use.
        if (setting('FLEETCIPHER_ENGINE') === 'wasm') throw outOfMemory();
        return JS_KDF.begin(derivation);
      }
      return beginInWasm(instance, derivation);
    },
  };
}
