// Tells a phrase from a random key, where both are valid base64. Every key given as text passes
// through here, so it counts with bits, and branches on no character.

/** 1 if `code` lies from `first` to `last`, and otherwise 0. */
export function within(code: number, first: string, last: string = first): number {
  return ~((code - first.charCodeAt(0)) | (last.charCodeAt(0) - code)) >>> 31;
}

/** A bit for each of a, e, i, o, u and y, at the letter's place in the alphabet. */
const VOWELS = 0x2208222;

/** Each is 1 or 0. */
type Kind = Record<'lower' | 'upper' | 'letter' | 'vowel' | 'digit', number>;

function kindOf(code: number): Kind {
  const [lower, upper] = [within(code, 'a', 'z'), within(code, 'A', 'Z')];
  const letter = lower | upper;
  const vowel = letter & (VOWELS >> (code & 31));
  return { lower, upper, letter, vowel, digit: within(code, '0', '9') };
}

/** How much more usual `c` is after `a` and `b` in a phrase than in a random key. */
function points(a: Kind, b: Kind, c: Kind): number {
  const continuesWord = (a.letter & b.lower & c.lower) | (a.upper & b.upper & c.upper);
  const makesSyllable = b.letter & c.letter & (b.vowel ^ c.vowel);
  const continuesNumber = b.digit & c.digit;
  const endsWordWithSign = b.letter & ~(c.letter | c.digit);
  // As in "aBC", "ABc" and "AbC".
  const hasStrayCapital =
    (a.lower & b.upper & ~c.lower) | (a.upper & b.upper & c.lower) | (a.upper & b.lower & ~c.lower);
  const followsDigit = b.digit & c.letter;
  return (
    continuesWord +
    makesSyllable +
    continuesNumber +
    2 * (endsWordWithSign - hasStrayCapital - followsDigit)
  );
}

/**
 * Whether `text` is mostly words, run together or parted by signs or capitals. Of random keys, one
 * in 10 million passes at 43 characters, and one in 20,000 at 22.
 */
export function readsAsWords(text: string): boolean {
  let [a, b, score] = [kindOf(0), kindOf(0), 0];
  for (let i = 0; i < text.length; i++) {
    const c = kindOf(text.charCodeAt(i));
    score += points(a, b, c);
    [a, b] = [b, c];
  }
  return score >= 0.9 * text.length + 2;
}
