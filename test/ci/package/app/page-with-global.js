import { report } from './report.cjs';

report(globalThis.fleetcipher).then((line) => postMessage(line));
