// Prints the size of each measured bundle.
//
//   node scripts/size.js [--why]    with --why, also its heaviest declarations, minified

import { transformSync } from 'esbuild';
import { BUNDLES, bundled, kilobytes } from './support/sizes.js';

/** @param {string} code unminified, with each top-level declaration starting a line */
function heaviest(code) {
  return code
    .split(/^(?=(?:async )?function|var |class )/m)
    .map((part) => ({
      name: part.match(/^(?:async )?\w+\*? ([\w$]+)/)?.[1],
      bytes: transformSync(part.replace(/^export \{[^}]*\};/m, ''), { minify: true }).code.length,
    }))
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, 25);
}

for (const bundle of BUNDLES) {
  console.log(`${bundle.name}: ${kilobytes(bundle).toFixed(2)} KB, at most ${bundle.floor}`);
  if (!process.argv.includes('--why')) continue;
  const parts = heaviest(bundled(bundle, false)).map(({ name, bytes }) => `${name} ${bytes}`);
  console.log(`  ${parts.join(', ')}`);
}
