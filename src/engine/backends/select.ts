// The choice of an engine, which each family makes on its first use.

import { IS_LITTLE_ENDIAN } from '../../base/bytes.js';
import { codedError, outOfMemory } from '../../base/errors.js';
import { MAY_HAVE_ADDON, MAY_HAVE_WASM, setting } from '../host.js';
import type { Backend, EngineName, Family } from './backend.js';
import type { Derivation, Kdf, KdfBackend, KdfRun } from './derivation.js';
import { beginInJs, JS_BACKEND } from './js.js';
import { beginInAddon, loadNative } from './native.js';
import { beginInWasm } from './wasm.js';

/** The engine that runs `family`: the one that is forced, or else the first that loads. */
export function backendFor(family: Family): Backend {
  family.backend ??= choose(family);
  return family.backend;
}

/** Why each engine before that one was passed over. */
export function skippedFor(family: Family): string[] {
  backendFor(family);
  return [...(family.skipped ?? [])];
}

function choose(family: Family): Backend {
  family.skipped = [];
  const native = MAY_HAVE_ADDON ? loadNative : undefined;
  return firstEngine({ native, wasm: family.wasm, js: () => JS_BACKEND }, family.skipped);
}

const JS_KDF: KdfBackend = { name: 'js', begin: beginInJs };

/** The same for a password KDF. */
export function kdfBackend({ family }: Kdf): KdfBackend {
  if (!family) return JS_KDF;
  const { wasm } = family;
  family.backend ??= firstEngine({
    native: MAY_HAVE_ADDON ? nativeKdf : undefined,
    wasm: MAY_HAVE_WASM && wasm ? () => wasmKdf(wasm()) : undefined,
    js: () => JS_KDF,
  });
  return family.backend;
}

function nativeKdf(): KdfBackend {
  return { name: loadNative().name, begin: beginInAddon };
}

function wasmKdf(module: WebAssembly.Module): KdfBackend {
  function begin(derivation: Derivation): KdfRun {
    const run = beginInWasm(module, derivation);
    if (!run && setting('FLEETCIPHER_ENGINE') === 'wasm') throw outOfMemory();
    return run ?? beginInJs(derivation);
  }
  return { name: 'wasm', module, begin };
}

/** Loads the engine that is forced, or else the first that will. Adds the reasons to `skipped`. */
function firstEngine<Engine>(
  loaders: Record<EngineName, (() => Engine) | undefined>,
  skipped: string[] = [],
): Engine {
  const forced = MAY_HAVE_WASM ? setting('FLEETCIPHER_ENGINE') : undefined;
  for (const [name, load] of Object.entries(loaders)) {
    try {
      if (!load) throw new Error('not in this build');
      if (forced && forced !== name) throw new Error(`FLEETCIPHER_ENGINE is ${forced}`);
      // The core reads its frame as little-endian, and V8 has miscompiled its SIMD on s390x.
      if (!IS_LITTLE_ENDIAN && name !== 'js') throw new Error('this host is big-endian');
      return load();
    } catch (error) {
      // A mistaken setting is the user's to correct, and no reason to run slower in silence.
      if ((error as { code?: string }).code === 'ERR_ENGINE_UNAVAILABLE') throw error;
      skipped.push(`${name}: ${(error as Error).message}`);
    }
  }
  throw codedError('ERR_ENGINE_UNAVAILABLE', `no engine is left (${skipped.join('; ')})`);
}
