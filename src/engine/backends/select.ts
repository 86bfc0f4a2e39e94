import { loadNative } from '#native';
import { codedError } from '../../base/errors.js';
import type { Backend, EngineName, Family } from './backend.js';
import { setting } from './environment.js';
import { JS_BACKEND } from './js.js';

/** The engine that runs `family`: the one that is forced, or else the first that loads. */
export function backendFor(family: Family): Backend {
  if (IS_PURE) return JS_BACKEND;
  family.backend ??= choose(family);
  return family.backend;
}

/** Why each engine before that one was passed over. */
export function skippedFor(family: Family): string[] {
  family.backend ??= choose(family);
  return [...(family.skipped ?? [])];
}

function choose(family: Family): Backend {
  family.skipped = [];
  const loaders = { native: loadNative, wasm: family.wasm, js: () => JS_BACKEND };
  return firstEngine(loaders, family.skipped);
}

/** Loads the engine that is forced, or else the first that will. Adds the reasons to `skipped`. */
export function firstEngine<Engine>(
  loaders: Record<EngineName, (() => Engine) | undefined>,
  skipped: string[] = [],
): Engine {
  const forced = IS_PURE ? undefined : setting('FLEETCIPHER_ENGINE');
  for (const [name, load] of Object.entries(loaders)) {
    let reason = load ? `FLEETCIPHER_ENGINE is ${forced}` : 'not in this build';
    try {
      if (load && (!forced || forced === name)) return load();
    } catch (error) {
      // A mistaken setting is the user's to correct, and no reason to run slower in silence.
      if ((error as { code?: string }).code === 'ERR_ENGINE_UNAVAILABLE') throw error;
      reason = (error as Error).message;
    }
    skipped.push(`${name}: ${reason}`);
  }
  throw codedError('ERR_ENGINE_UNAVAILABLE', `no engine is left (${skipped.join('; ')})`);
}
