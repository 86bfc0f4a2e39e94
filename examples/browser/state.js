// All that the form knows, and what follows from it. Nothing here touches the page.

/**
 * @typedef {object} Inputs
 * @property {File} [file]
 * @property {boolean} [isAge] unknown until the start of the file has been read
 * @property {boolean} isEncrypting
 * @property {string} passphrase
 * @property {string} confirmation
 */

/**
 * @typedef {{ phase: 'failed', message: string, field: string, job?: undefined }} Failure
 *   `field` is what to correct
 */

/**
 * What has come of the inputs. It is dropped when any of them changes.
 *
 * @typedef {{ phase: 'editing', job?: undefined }
 *   | { phase: 'running', job: AbortController, startedAt: number, fraction?: number }
 *   | { phase: 'done', job: AbortController, url: string, size: number }
 *   | Failure} Outcome
 */

/** @typedef {Readonly<{ inputs: Readonly<Inputs>, outcome: Readonly<Outcome> }>} State */

/** The browser holds the result until it is saved, and Chromium may hold no more than 2 GiB. */
const MAX_FILE_BYTES = 2e9;

/** @param {number} bytes */
export function sizeOf(bytes) {
  if (bytes < 1e6) return `${bytes.toLocaleString('en')} ${bytes === 1 ? 'byte' : 'bytes'}`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

/** @param {string} message @param {string} field @returns {Failure} */
export const failure = (message, field) => ({ phase: 'failed', message, field });

/** @param {Inputs} inputs */
export function sizeFault({ file, isEncrypting }) {
  // The margin is for age's tags, so that whatever the page makes, it also opens.
  if (!file || file.size <= MAX_FILE_BYTES * (isEncrypting ? 1 : 1.001)) return undefined;
  const limit = `This file is over the page's limit of ${MAX_FILE_BYTES / 1e9} GB.`;
  return failure(`${limit} The fleetcipher command takes any size.`, 'file');
}

/** Why the work cannot start. @param {Inputs} inputs */
export function faultIn(inputs) {
  const { file, isEncrypting, passphrase, confirmation } = inputs;
  if (!file) return failure('Choose a file first.', 'file');
  const tooLong = sizeFault(inputs);
  if (tooLong) return tooLong;
  if (!passphrase) return failure('Enter a passphrase.', 'passphrase');
  if (!isEncrypting || passphrase === confirmation) return undefined;
  return failure('The passphrases do not match.', 'confirmation');
}

/** @param {Inputs} inputs */
export function resultName({ file, isEncrypting }) {
  const name = file?.name ?? '';
  if (isEncrypting) return `${name}.age`;
  return /.\.age$/i.test(name) ? name.slice(0, -'.age'.length) : `${name}.decrypted`;
}

/** What the file is, where that bears on the action. @param {Inputs} inputs */
export function actionNote({ isAge, isEncrypting }) {
  if (isAge) {
    return isEncrypting
      ? 'This file is already encrypted.'
      : 'This is an age file, so Decrypt is chosen.';
  }
  const isMisfit = isAge === false && !isEncrypting;
  return isMisfit ? 'This does not look like an age file. To encrypt it, choose Encrypt.' : '';
}

/** @param {State} state */
export function statusOf({ inputs: { isEncrypting }, outcome }) {
  switch (outcome.phase) {
    case 'editing':
      return '';
    case 'running':
      if (outcome.fraction === undefined) return 'Deriving the key…';
      return isEncrypting ? 'Encrypting…' : 'Decrypting…';
    case 'done':
      return `${isEncrypting ? 'Encrypted' : 'Decrypted'}: ${sizeOf(outcome.size)}.`;
    case 'failed':
      return outcome.message;
  }
}
