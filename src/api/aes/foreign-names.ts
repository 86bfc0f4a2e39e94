// What crypto-js, node:crypto, WebCrypto, aes-js and their like let one say to a mode of AES.

import type { ForeignOption, ForeignOptions } from '../foreign-options.js';

const PADDING_NAMES = [
  'autopadding',
  'disablepadding',
  'nopad',
  'nopadding',
  'pad',
  'padded',
  'padding',
  'pkcs7',
  'setautopadding',
  'usepadding',
];

const NOT_AUTHENTICATED: ForeignOption = {
  advice: 'a cipher that authenticates, such as gcm',
  names: ['aad', 'ad', 'additionaldata', 'associateddata', 'authtaglength', 'taglength'],
};

const MODE_OR_IV: ForeignOption = {
  advice: 'the function that has the name of the mode, with any IV as its second argument',
  names: ['counter', 'iv', 'mode', 'nonce', 'segmentsize'],
};

export const FOREIGN_TO_BLOCK_MODES: ForeignOptions = [
  {
    ours: 'disablePadding',
    advice: 'which is true for no padding; without it the padding is PKCS#7',
    names: PADDING_NAMES,
  },
  NOT_AUTHENTICATED,
  MODE_OR_IV,
];

export const FOREIGN_TO_OTHER_MODES: ForeignOptions = [NOT_AUTHENTICATED, MODE_OR_IV];

/** For `cbc` of `fleetcipher/webcrypto`, which always pads. */
export const FOREIGN_TO_WEBCRYPTO_CBC: ForeignOptions = [
  {
    advice: 'cbc of fleetcipher/aes, with "disablePadding"',
    names: PADDING_NAMES,
  },
];
