import { testWiping } from './suite.js';

await testWiping('js');
