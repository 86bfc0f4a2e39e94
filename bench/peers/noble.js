// For a bundler, which cannot follow `load`.

import * as aes from '@noble/ciphers/aes.js';
import * as chacha from '@noble/ciphers/chacha.js';
import * as salsa from '@noble/ciphers/salsa.js';

export const noble = { ...aes, ...chacha, ...salsa };
