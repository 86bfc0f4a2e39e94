// For edge-runtime, which runs a script, and for workerd, which calls `test`.

import given from './given.json';
import * as library from './library.js';
import { report } from './report.cjs';
import { otherAnswers } from './subpaths.js';

export const answer = async () =>
  JSON.stringify([await report(library), await otherAnswers(given)]);

export default { test: async () => console.log(await answer()) };
