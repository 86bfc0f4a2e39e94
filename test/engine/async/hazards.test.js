import { test } from 'node:test';
import { hazards } from '../../support/async/hazards.js';

for (const [name, check] of Object.entries(hazards)) test(`async: ${name}`, check);
