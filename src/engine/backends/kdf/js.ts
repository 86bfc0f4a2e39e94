import { allocating, type KdfBackend } from './run.js';

/** The generators report 1 while they still have work. */
const NEARLY_DONE = 0.999;

export const JS_KDF: KdfBackend = {
  name: 'js',
  begin({ kdf, inputs, keyLength }) {
    const key = allocating(() => new Uint8Array(keyLength));
    const steps = kdf.portable(inputs, key);
    let isDone = false;
    let isAbandoned = false;

    function advance(): number {
      const step = allocating(() => steps.next());
      isDone = step.done === true;
      return step.done ? 1 : Math.min(step.value, NEARLY_DONE);
    }
    function abandon(): void {
      steps.return();
      isAbandoned = true;
    }
    function end(): Uint8Array {
      if (!isDone) abandon();
      while (!isDone) advance();
      return isAbandoned ? key.fill(0) : key;
    }
    return { advance, abandon, end };
  },
};
