import { testWiping } from './suite.js';

await testWiping('wasm');
