// Runs one conversion in a Worker of its own. The page stays free meanwhile, and ending the Worker
// ends scrypt and frees its memory.

/** Whether a file is binary age, or has armor near its start. @param {Blob} file */
export async function isAgeFile(file) {
  // Without its zero bytes, the ASCII of UTF-16 reads as itself.
  const start = (await file.slice(0, 65536).text()).replaceAll('\0', '');
  return /^\ufffd*age-encryption\.org\/|-BEGIN\s+AGE\s+ENCRYPTED/.test(start);
}

/**
 * Once `signal` aborts, there is no more progress and no result.
 *
 * @param {import('./state.js').Inputs} inputs
 * @param {{ onProgress: (fraction: number) => void, signal: AbortSignal }} options
 * @returns {Promise<Blob>}
 */
export function convertInWorker({ file, isEncrypting, passphrase }, { onProgress, signal }) {
  const worker = new Worker('worker.js', { type: 'module' });
  /** @type {Promise<Blob>} */
  const converted = new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.addEventListener('error', () => reject(new Error('the worker could not run')));
    /** @param {MessageEvent<import('./worker.js').Report>} event */
    function onReport({ data }) {
      if ('fraction' in data) onProgress(data.fraction);
      else if ('result' in data) resolve(data.result);
      else reject(new Error(data.error));
    }
    worker.addEventListener('message', onReport, { signal });
    worker.postMessage({ file, isEncrypting, passphrase });
  });
  return converted.finally(() => worker.terminate());
}
