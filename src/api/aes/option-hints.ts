// What crypto-js, node:crypto, WebCrypto, aes-js and their like let one say to a mode of AES.

import type { OptionHint } from '../check.js';

export const MODE_HINTS: readonly OptionHint[] = [
  {
    advice: '"disablePadding" with cbc or ecb of fleetcipher/aes, which otherwise pad by PKCS#7',
    names: ['autopadding', 'disablepadding', 'nopad', 'nopadding', 'pad', 'padding', 'pkcs7'],
  },
  {
    advice: 'a cipher that authenticates, such as gcm',
    names: ['aad', 'ad', 'additionaldata', 'associateddata', 'authtaglength', 'taglength'],
  },
  {
    advice: 'the function that has the name of the mode, with any IV as its second argument',
    names: ['counter', 'iv', 'mode', 'nonce', 'segmentsize'],
  },
];
