import './node-globals.js';
import { engine } from 'fleetcipher';
import { answer } from './exchange.js';
import { report } from './tokens.js';

Object.assign(globalThis, { answer, engine, report });
