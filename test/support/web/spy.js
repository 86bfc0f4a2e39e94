const METHODS = ['importKey', 'encrypt', 'decrypt', 'digest', 'sign', 'deriveBits'];

/**
 * Runs `work`, and gives its result or error with the calls that it made of WebCrypto. `refuses`
 * is asked about each call, with how many came before it.
 */
export async function spied(work, refuses = () => false) {
  const { subtle } = crypto;
  const calls = [];
  for (const method of METHODS) {
    const real = subtle[method];
    subtle[method] = async (...args) => {
      const call = { method, length: method === 'importKey' ? 0 : (args.at(-1).length ?? 0) };
      if (refuses(call, calls.push(call) - 1)) throw new DOMException('no', 'NotSupportedError');
      call.result = await real.apply(subtle, args);
      return call.result;
    };
  }
  try {
    const [{ value, reason }] = await Promise.allSettled([work()]);
    const done = calls.filter(({ result }) => result instanceof ArrayBuffer);
    return { value, reason, calls, done, bytes: done.reduce((sum, it) => sum + it.length, 0) };
  } finally {
    for (const method of METHODS) delete subtle[method];
  }
}
