// For a page or a Web Worker.

import * as library from './library.js';
import { report } from './report.cjs';

report(library).then((line) => postMessage(line));
