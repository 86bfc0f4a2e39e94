import { generateKey, seal } from 'fleetcipher';

seal(generateKey(), new Uint8Array(64));
