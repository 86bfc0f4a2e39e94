// A model of where WebKit's AES departs from the Web Crypto specification.
//
// - Safari's CTR carries only within the low 64 bits of the counter, whatever `length` says.
// - Its CBC accepts an empty ciphertext, which crashes the page in WebKitGTK. The model records
//   that, and a partial block, in `crashes`.
// - WebKitGTK accepts a padding byte of 0, and removes nothing.

const bytesOf = (source) =>
  ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice()
    : new Uint8Array(source).slice();

/** Gives the methods of a `SubtleCrypto` that differ, built on the sound ones of `subtle`. */
export function safariOver(subtle) {
  const [importKey, encrypt, decrypt] = ['importKey', 'encrypt', 'decrypt'].map((name) =>
    subtle[name].bind(subtle),
  );
  const crashes = [];
  /** For each CBC key that was imported, one that may also encrypt. */
  const twins = new WeakMap();

  const narrowed = (params) =>
    params.name === 'AES-CTR' ? { ...params, length: Math.min(params.length, 64) } : params;

  /** Appends a block of sound padding, so that the host gives every byte before it. */
  async function decryptUnpadded(params, key, data) {
    const next = { name: 'AES-CBC', iv: data.slice(-16) };
    const padding = new Uint8Array(await encrypt(next, key, new Uint8Array(0)));
    return decrypt(params, key, await new Blob([data, padding]).arrayBuffer());
  }

  async function decryptCbc(params, key, data) {
    if (data.length === 0 || data.length % 16) {
      crashes.push(`AES-CBC was given ${data.length} bytes to decrypt`);
      return new ArrayBuffer(0);
    }
    try {
      return await decrypt(params, key, data);
    } catch (error) {
      const whole = twins.has(key) && (await decryptUnpadded(params, twins.get(key), data));
      if (whole && new Uint8Array(whole).at(-1) === 0) return whole;
      throw error;
    }
  }

  return {
    crashes,
    async importKey(format, bytes, algorithm, ...rest) {
      const [key, twin] = await Promise.all([
        importKey(format, bytes, algorithm, ...rest),
        (algorithm.name ?? algorithm) === 'AES-CBC' &&
          importKey(format, bytes, algorithm, false, ['encrypt', 'decrypt']),
      ]);
      if (twin) twins.set(key, twin);
      return key;
    },
    encrypt: (params, key, data) => encrypt(narrowed(params), key, data),
    decrypt: (params, key, data) =>
      params.name === 'AES-CBC'
        ? decryptCbc({ ...params, iv: bytesOf(params.iv) }, key, bytesOf(data))
        : decrypt(narrowed(params), key, data),
  };
}

/** Runs `work` while `crypto.subtle` follows the model. It throws if the page would have crashed. */
export async function onSafari(work) {
  const { subtle } = crypto;
  const { crashes, ...methods } = safariOver(subtle);
  Object.assign(subtle, methods);
  const [outcome] = await Promise.allSettled([(async () => work())()]);
  for (const name in methods) delete subtle[name];
  if (crashes.length > 0) throw new Error(`the page crashed: ${crashes[0]}`);
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}
