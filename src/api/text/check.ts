import { wrongType } from '../../base/errors.js';

export function checkString(value: unknown, name: string): string {
  if (typeof value !== 'string') throw wrongType(name, 'string', value);
  return value;
}
