// OpenSSL's hashes, by their names: ours where we have them, and otherwise node:crypto's.

import { createHash, createHmac } from 'node:crypto';
import { outputFor } from '../../api/check.js';
import { completeInTurns, digestAsync } from '../../engine/async/digest.js';
import { digest } from '../../engine/hash.js';
import { SHA1, SHA224, SHA256, SHA384, SHA512 } from '../../engine/kernels/hash.js';
import { refuse, type Task, type Views } from './arguments.js';
import * as E from './constants.js';

const OURS = /* @__PURE__ */ new Map([
  ['sha1', SHA1],
  ['sha224', SHA224],
  ['sha256', SHA256],
  ['sha384', SHA384],
  ['sha512', SHA512],
]);

export function digestTask(name: string, isKeyed: boolean): Task {
  const hash = OURS.get(name.toLowerCase());
  if (!hash) return hostTask(name, isKeyed);
  const output = (target: unknown) => outputFor(hash.outputLen, target);
  return {
    targetSize: () => hash.outputLen,
    run: ({ key, source, target }) =>
      digest(hash, isKeyed ? key : undefined, source, output(target)),
    async runAsync({ key, source, target }) {
      const request = {
        hash,
        key: isKeyed ? key : undefined,
        data: source,
        output: output(target),
      };
      await digestAsync(request);
      return request.output;
    },
  };
}

function hostTask(name: string, isKeyed: boolean): Task {
  const size = hostSize(name);
  function begin({ key, target }: Views) {
    const hasher = isKeyed ? createHmac(name, key) : createHash(name);
    const state = {
      update: (data: Uint8Array) => hasher.update(data),
      digestInto: (output: Uint8Array) => output.set(hasher.digest()),
      // OpenSSL wipes its state when that is collected.
      destroy() {},
    };
    return { state, output: outputFor(size, target) };
  }
  return {
    targetSize: () => size,
    run(views) {
      const { state, output } = begin(views);
      state.update(views.source);
      state.digestInto(output);
      return output;
    },
    async runAsync(views) {
      const { state, output } = begin(views);
      const snapshot = new Uint8Array(views.source);
      await completeInTurns(state, snapshot, output).finally(() => snapshot.fill(0));
      return output;
    },
  };
}

function hostSize(name: string): number {
  try {
    return createHash(name).digest().length;
  } catch {
    return refuse(E.E_ALGORITHM_UNKNOWN);
  }
}
