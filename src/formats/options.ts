// The options of whatever takes a Cobblestone key.

import { checkNoSurplus, checkOptions, type OptionHint } from '../api/check.js';

export interface StreamOptions {
  /** What the message is for, such as its name. It is not stored, and decryption needs it too. */
  context?: string | Uint8Array | null;
}

export const CONTEXT_HINTS: readonly OptionHint[] = [
  { names: ['aad', 'ad', 'additionaldata', 'associateddata', 'info'], advice: '"context"' },
];

/** The context from a call's last arguments. `usage` is for an error. */
export function contextOf(
  options: StreamOptions | null | undefined,
  surplus: readonly unknown[],
  usage: string,
): unknown {
  checkNoSurplus(surplus, usage);
  return checkOptions(options, ['context'], CONTEXT_HINTS).context;
}
