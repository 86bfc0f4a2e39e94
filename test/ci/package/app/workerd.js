import * as library from './library.js';
import { report } from './report.cjs';

export default {
  async test() {
    console.log(await report(library));
  },
};
