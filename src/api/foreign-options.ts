// An option under another library's name is ignored, so the call does something other than what was
// meant. Its results may have been stored since, so it must go on giving them. It warns instead.

import { warnOnce } from '../base/warning.js';

/** One setting, and what others call it. */
export interface ForeignOption {
  /** In lower case, without underscores. Any spelling that differs only in those matches. */
  readonly names: readonly string[];
  /** Our name, if it is an option here too. A caller who gives that as well is not warned. */
  readonly ours?: string;
  /** What follows "use" in the warning, after our name. */
  readonly advice: string;
}

export type ForeignOptions = readonly ForeignOption[];

/** Warns once for each function and each name. */
export function warnOfForeignOptions(owner: string, options: object, known: ForeignOptions): void {
  const isGiven = (name: string) => (options as Record<string, unknown>)[name] != null;
  for (const name in options) {
    if (known.some(({ ours }) => ours === name)) continue;
    const plain = name.toLowerCase().replace(/_/g, '');
    const found = known.find(
      ({ names, ours }) => plain === ours?.toLowerCase() || names.includes(plain),
    );
    if (!found || (found.ours && isGiven(found.ours)) || !isGiven(name)) continue;
    const instead = found.ours ? `"${found.ours}", ${found.advice}` : found.advice;
    warnOnce(
      `${owner} ignores the option "${name}". Use ${instead}. ` +
        'That can change the result: what was stored until now was made without the option.',
    );
  }
}
