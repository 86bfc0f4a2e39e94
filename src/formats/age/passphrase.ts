// A passphrase, where it comes from, and which ones may not encrypt.

import { checkNotZeros } from '../../api/check.js';
import { codedError, wrongValue } from '../../base/errors.js';
import { bytesOf } from '../text.js';
import { refusePublicKey } from './public-key.js';
import { misspelling } from './spelling.js';

export interface Passphrase {
  /** A copy, which is wiped after use. */
  readonly bytes: Uint8Array;
  /** Whether it came as text, which someone must be able to type again. Bytes are exact. */
  readonly isText: boolean;
}

/** Gives a passphrase. It is not called for a file that cannot open. */
export interface PassphraseSource {
  (): Promise<Passphrase>;
  /** The passphrase, if it is known before it is asked for. */
  readonly held?: Passphrase;
}

export function checkPassphrase(passphrase: unknown): Passphrase {
  const bytes = bytesOf(passphrase, 'passphrase');
  if (bytes.length === 0) throw wrongValue('passphrase', 'at least one character', 'none');
  return { bytes, isText: typeof passphrase === 'string' };
}

/** Copies the passphrase at once. */
export function givenPassphrase(passphrase: unknown): PassphraseSource {
  const held = checkPassphrase(passphrase);
  return Object.assign(async () => held, { held });
}

/** Refuses a passphrase under which anyone could open a new file, or its owner could not. */
export function checkNewPassphrase({ bytes, isText }: Passphrase): void {
  checkNotZeros(bytes, 'passphrase');
  refusePublicKey(bytes);
  const cause = isText && misspelling(bytes)?.cause;
  if (!cause) return;
  const message =
    `the passphrase has ${cause}, so typing it anew would not open the file: ` +
    'give it as a keyboard types it, on one line and with nothing around it';
  throw codedError('ERR_INVALID_ARGUMENT', message, RangeError);
}
