import forNode from 'fleetcipher/compat/node-crypto';
import forOthers from '../../../dist/web/compat/node-crypto.js';

/** The build for other hosts has its own encodings and no streams. Here it finds a `Buffer`. */
export const BUILDS = Object.entries({ 'for Node': forNode, 'for other hosts': forOthers });
