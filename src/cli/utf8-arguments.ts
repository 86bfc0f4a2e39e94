// Arguments that are not UTF-8. Node hands them over with U+FFFD for each bad byte, so that
// different names would be one file, and different contexts one context.

import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';

/** Whether `value` may have lost bytes. Only Linux can show that its U+FFFD was really typed. */
export function isGarbled(value: string | undefined): boolean {
  if (!value?.includes('\ufffd')) return false;
  // npx has already made the replacement.
  if (process.env.npm_command === 'exec') return true;
  try {
    return readFileSync('/proc/self/cmdline', 'latin1')
      .split('\0')
      .map((argument) => Buffer.from(argument, 'latin1'))
      .some((bytes) => !isUtf8(bytes) && bytes.toString().endsWith(value));
  } catch {
    return true;
  }
}
