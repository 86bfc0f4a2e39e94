import './node-globals.js';
import { answer } from './exchange.js';

// An app has a polyfill over the system's generator. Bare Hermes has no generator to offer.
globalThis.crypto = { getRandomValues: (bytes) => bytes.set(bytes.map(() => 256 * Math.random())) };

answer(globalThis.input).then(print, (error) => print(error.stack));
