// A minifier must keep the names of properties, since it cannot know which are private. The pure
// build is the one that is chosen for its size, so there the build shortens those that are.

import { transform } from 'esbuild';

/** Properties that only the library's own modules read or write, and only by name. */
const PRIVATE = `
  algorithm steps option counterLow counterHigh isOutputNew
  family portable tagFirst plan expand wasm frame views copyLimit turnBytes run
  keyBytes stateBytes setKey start absorb authenticate finish places counterAt nonceAt xorBlocks
  sealSteps openSteps params keyLengths nonceLengths maxLength optionNames forged outputFor`
  .trim()
  .split(/\s+/);

const LETTERS = 'tneroiscyghuwlfdpamxbkvqzjAESTCLRIONUBDM';

/** @returns {import('rolldown').Plugin} */
export function shortNames() {
  const mangleCache = Object.fromEntries(PRIVATE.map((name, i) => [name, LETTERS[i]]));
  const mangleProps = new RegExp(`^(${PRIVATE.join('|')})$`);
  return {
    name: 'short-names',
    async renderChunk(code, _chunk, { format }) {
      // In CommonJS an export is a property too, and some have one of these names.
      if (format !== 'es') return null;
      return (await transform(code, { mangleProps, mangleCache, minifySyntax: true })).code;
    },
  };
}
