const { writeFileSync } = require('node:fs');
const library = require('./library.cjs');
const { report } = require('./report.cjs');

test('reports', async () => {
  writeFileSync(process.env.REPORT_FILE, await report(library));
}, 120_000);

test("takes a Buffer, which under Jest is not the test's own Uint8Array", () => {
  const key = Buffer.alloc(32, 1);
  const opened = library.open(key, library.seal(key, Buffer.from([1, 2, 3])));
  expect(opened).toEqual(Uint8Array.of(1, 2, 3));
});
