// Runs one conversion in a Worker of its own. The page stays free meanwhile, and ending the Worker
// stops scrypt and frees the result. A Blob in the page would stay until it happened to be collected.

/** From memory, so that a Worker starts without the server. */
const WORKER_URL = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: 'text/javascript' }));

/** Armor's first line, then "age-encryption.org" in base64. Letters of markup may lie between. */
const ARMOR_START = /BEGINAGEENCRYPTEDFILE.{0,20}YWdlLWVuY3J5cHRpb24ub3Jn/;

/** Whether a file is binary age, or has armor near its start. @param {Blob} file */
export async function isAgeFile(file) {
  // Without its zero bytes, the ASCII of UTF-16 reads as itself.
  const start = (await file.slice(0, 65536).text()).replaceAll('\0', '');
  const isBinary = /^\ufffd*age-encryption\.org\/v\d+\s+-> /.test(start);
  return isBinary || ARMOR_START.test(start.replace(/\W/g, ''));
}

/**
 * Once `signal` aborts, there is no more progress, and the result is gone.
 *
 * @param {import('./state.js').Inputs} inputs
 * @param {{ onProgress: (fraction: number) => void, signal: AbortSignal }} options
 * @returns {Promise<import('./worker.js').Result>}
 */
export function convertInWorker({ file, isEncrypting, passphrase }, { onProgress, signal }) {
  return new Promise((resolve, reject) => {
    const worker = new Worker(WORKER_URL);
    signal.addEventListener('abort', () => {
      worker.terminate();
      reject(signal.reason);
    });
    worker.addEventListener('error', () => reject(new Error('the worker could not run')));
    /** @param {MessageEvent<import('./worker.js').Report>} event */
    function onReport({ data }) {
      if ('fraction' in data) onProgress(data.fraction);
      else if ('url' in data) resolve(data);
      else reject(new Error(data.error));
    }
    worker.addEventListener('message', onReport, { signal });
    worker.postMessage({ file, isEncrypting, passphrase });
  });
}
