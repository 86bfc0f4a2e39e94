import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const dist = join(root, 'dist');
export const target = join(root, 'target');

/** @type {{ version: string }} */
export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
