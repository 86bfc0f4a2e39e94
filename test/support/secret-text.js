// The command's parsers of key files and passphrase files. They are not exported, and starting the
// command for each case would allow only a few.

import { bundleInternals } from './internals.js';

const { default: internals } = await import(
  await bundleInternals({ parsers: 'cli/secret-text.ts' })
);

export const { parseKeyFile, parsePassphraseFile, SecretFault } = internals.parsers;
