import { testWiping } from './wiping.js';

await testWiping('native');
