import { testWiping } from './suite.js';

await testWiping('native');
