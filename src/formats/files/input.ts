import { type BigIntStats, fstatSync, open } from 'node:fs';
import { promisify } from 'node:util';
import type { Source } from '../io.js';
import { Descriptor, fileError, quoted, reworded } from './descriptor.js';

export interface Input {
  readonly read: Source;
  readonly stats: BigIntStats;
  close(): void;
}

export async function openInput(path: string): Promise<Input> {
  const name = quoted(path);
  // Opening a named pipe waits for its writer, and so is not done synchronously.
  const fd = await promisify(open)(path, 'r').catch((error) => {
    throw reworded(error, 'read', name);
  });
  const file = new Descriptor(fd, name);
  const stats = fstatSync(fd, { bigint: true });
  if (stats.isDirectory()) {
    file.close();
    throw fileError('EISDIR', 'read', name, 'it is a directory');
  }
  return { read: file.read, stats, close: () => file.close() };
}
