import { test } from 'node:test';
import { runOnHermes } from '../../support/hermes.js';
import { assertReport } from '../package/support/report.js';

test('a Metro bundle gives the known answers on Hermes', async () => {
  const output = await runOnHermes(new URL('answers-app.js', import.meta.url));
  assertReport(output, 'js', { hasRandom: false, hasStreams: false });
});
