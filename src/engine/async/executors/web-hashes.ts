// The browser's executors for hashes and KDFs. They import @noble/hashes, which a cipher must not,
// so they are in a file that only their own subpaths reach.

import type { DerivationExecutor, DigestExecutor } from './types.js';
import { digestOnWebCrypto } from './webcrypto/digest.js';
import { pbkdf2OnWebCrypto } from './webcrypto/pbkdf2.js';
import { derivationInWorker } from './worker/derivation.js';

export const hostDigests: DigestExecutor[] = [digestOnWebCrypto];
export const hostDerivations: DerivationExecutor[] = [pbkdf2OnWebCrypto, derivationInWorker];
