import './node-globals.js';
import { engine } from 'fleetcipher';
import { answer } from './exchange.js';

Object.assign(globalThis, { answer, engine });
