// Tells a phrase from a random key, where both are valid base64.

const SAYABLE = /^(?!.*[^aeiouy]{6}).*[aeiouy]/i;

/**
 * Whether most of `text` is words, parted by signs or by capitals, with the vowels that words have.
 * One random key in 4,000 passes at 22 characters, and under one in a million at 43.
 */
export function readsAsWords(text: string): boolean {
  const runs = text.match(/[a-z]/.test(text) ? /[A-Z]?[a-z]+/g : /[A-Z]+/g) ?? [];
  const words = runs.filter((run) => run.length > 1 && SAYABLE.test(run));
  const inWords = words.join('').length;
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const letters = count(/[a-z]/gi);
  return (
    inWords >= text.length / 2 &&
    inWords >= 0.9 * letters &&
    count(/[aeiouy]/gi) >= 0.25 * letters &&
    count(/\d+/g) <= 1
  );
}
