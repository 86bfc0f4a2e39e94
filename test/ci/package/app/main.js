import * as library from './library.js';
import { report } from './report.cjs';

report(library).then((line) => console.log(line));
