// Lenient armor: any layout opens, any damage is a coded error, and work follows the length.

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { ageDecryptStream, ageEncrypt } from 'fleetcipher/age';
import { seeded } from '../../support/bytes.js';
import { attempt, split } from '../../support/streams.js';
import { testProperties } from './property.js';

const CODES = ['ERR_AUTHENTICATION', 'ERR_FORMAT', 'ERR_TRUNCATED', 'ERR_LIMIT'];
const random = seeded('lenient');

async function sample(length) {
  const plaintext = Buffer.from(random.bytes(length));
  const armor = await ageEncrypt('secret', plaintext, { workFactor: 1, armor: true });
  const [begin, ...lines] = armor.trimEnd().split('\n');
  const end = lines.pop();
  return { plaintext, begin, digits: lines.join(''), end };
}
const short = await Promise.all([0, 10, 11, 12, 700].map(sample));
const [usual, tenfold] = await Promise.all([66_000, 660_000].map(sample));

const ENCODINGS = {
  utf8: (text) => Buffer.from(text),
  marked: (text) => Buffer.from(`\ufeff${text}`),
  utf16: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};
const prose = fc.string({ unit: 'grapheme', maxLength: 40 });
const layout = fc.record({
  greeting: prose,
  signature: prose,
  width: fc.oneof(fc.integer({ min: 20, max: 100 }), fc.constant(Number.POSITIVE_INFINITY)),
  margin: fc.constantFrom('', '\t', '    ', '> ', '>> > ', '# ', '| ', '\xa0', '&gt;&nbsp;'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r', ' \n\n', '\u200b\n', '\\r\\n', '<br />', '=\r\n'),
  plus: fc.constantFrom('+', '+', '\\u002B', '&#43;', '&#x002b;', '=2B'),
  encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
});

function laidOut({ begin, digits, end }, { width, margin, lineEnd, plus, ...rest }) {
  const lines = [];
  for (let at = 0; at < digits.length; at += width) lines.push(digits.slice(at, at + width));
  const armor = [begin, ...lines, end].map((line) => margin + line.replaceAll('+', plus) + lineEnd);
  return ENCODINGS[rest.encoding](`${rest.greeting}\n${armor.join('')}${rest.signature}`);
}

const open = (pieces, lenient = true) =>
  attempt(ageDecryptStream('secret', { lenient, maxWorkFactor: 4 }), pieces);
/** In pieces of the given lengths, over and over. */
function cut(bytes, lengths) {
  let count = 0;
  return split(bytes, () => lengths[count++ % lengths.length]);
}
const lengths = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1, maxLength: 4 });

const JUNK = ['\\', '<', '&#', '=', '=3D', 'A', '\0', '\x01', '\xff', ' ', 'ENDAGEENCRYPTEDFILE'];
const damage = fc.record({
  at: fc.nat(),
  removed: fc.constantFrom(0, 1, 2, 4, 64, Number.POSITIVE_INFINITY),
  inserted: fc.constantFrom('', 'YWdlLWVuY3J5cHRpb24ub3Jn', ...JUNK),
  times: fc.constantFrom(1, 1, 4, 100),
});

function damaged(bytes, { at, removed, inserted, times }) {
  const start = at % (bytes.length + 1);
  const middle = Buffer.from(inserted.repeat(times), 'latin1');
  return Buffer.concat([bytes.subarray(0, start), middle, bytes.subarray(start + removed)]);
}

/** Time and memory without a clock: the characters that are searched, and the longest string. */
async function measured(work) {
  const names = ['includes', 'indexOf', 'replace', 'slice', 'split'];
  const originals = names.map((name) => String.prototype[name]);
  const cost = { searched: 0, longest: 0 };
  for (const [i, name] of names.entries()) {
    String.prototype[name] = function (...args) {
      cost.searched += this.length;
      cost.longest = Math.max(cost.longest, this.length);
      return originals[i].apply(this, args);
    };
  }
  try {
    return { ...(await work()), ...cost };
  } finally {
    for (const [i, name] of names.entries()) String.prototype[name] = originals[i];
  }
}

/** Good armor, or as much junk before it, within it or after it. */
function ofSize(file, style, place, junk) {
  if (place === 'nowhere') return laidOut(file, style);
  const filler = junk.repeat(file.digits.length / junk.length);
  const { begin, digits, end } = short[4];
  const parts = [begin, digits.slice(0, 400), digits.slice(400), end];
  parts.splice({ before: 0, within: 2, after: 4 }[place], 0, filler);
  return Buffer.from(parts.join('\n'));
}

testProperties({
  'armor opens in any layout, however it is cut into pieces': {
    runs: 100,
    property: (decrypt) =>
      fc.asyncProperty(fc.constantFrom(...short), layout, lengths, async (file, style, cuts) => {
        const { output, error } = await decrypt(cut(laidOut(file, style), cuts));
        assert.ok(!error && file.plaintext.equals(output), error?.stack);
      }),
    subject: open,
    control: (pieces) => open(pieces, false),
  },

  'damaged armor gives all of its plaintext, or a coded error': {
    runs: 150,
    property: (decrypt) =>
      fc.asyncProperty(
        fc.constantFrom(...short),
        layout,
        fc.array(damage, { minLength: 1, maxLength: 3 }),
        async (file, style, damages) => {
          const { output, error } = await decrypt(damages.reduce(damaged, laidOut(file, style)));
          if (error) assert.ok(CODES.includes(error.code), error.stack);
          const expected = error ? file.plaintext.subarray(0, output.length) : file.plaintext;
          assert.ok(expected.equals(output), 'wrong bytes came out');
        },
      ),
    subject: open,
    // Takes the end of the input for the end of the file.
    async control(bytes) {
      const { output, error } = await open(bytes);
      return error?.code === 'ERR_TRUNCATED' ? { output } : { output, error };
    },
  },

  'ten times the text takes ten times the work, and no longer a string': {
    runs: 12,
    property: (decrypt) =>
      fc.asyncProperty(
        layout,
        fc.constantFrom('nowhere', 'before', 'within', 'after'),
        fc.constantFrom(...JUNK),
        fc.constantFrom(5000, Number.POSITIVE_INFINITY),
        async (style, place, junk, length) => {
          for (const file of [usual, tenfold]) {
            const bytes = ofSize(file, style, place, junk);
            const pieces = cut(bytes, [length]);
            const { error, searched, longest } = await measured(() => decrypt(pieces));
            if (error) assert.ok(place !== 'nowhere' && CODES.includes(error.code), error.stack);
            assert.ok(searched < 20 * bytes.length, `${searched} for ${bytes.length} bytes`);
            assert.ok(longest < 70_000, `a string of ${longest}`);
          }
        },
      ),
    subject: open,
    // Looks for the END line in all the text so far.
    control(pieces) {
      let text = '';
      for (const piece of pieces) {
        text += piece.toString();
        if (text.includes('-----END')) break;
      }
      return open(pieces);
    },
  },
});
