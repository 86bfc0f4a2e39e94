// The statistics of Reparaz, Balasch and Verbauwhede, "Dude, is my code constant time?" (2017).

/** Slow outliers are mostly interruptions, so the test is repeated on these fastest fractions. */
const FRACTIONS = [0.25, 0.5, 0.75, 0.9, 0.99];

/** @param {number[]} values */
function moments(values) {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, varianceOfMean: squares / (values.length - 1) / values.length };
}

/**
 * The largest magnitude of Welch's t between two sets of times, and their difference there.
 *
 * @param {[number[], number[]]} classes @returns {{ t: number, difference: number }}
 */
export function compareTimes(classes) {
  const sorted = Float64Array.from(classes.flat()).sort();
  let largest = { t: 0, difference: 0 };
  for (const fraction of FRACTIONS) {
    const limit = sorted[Math.floor(fraction * sorted.length)];
    const cropped = classes.map((times) => times.filter((time) => time <= limit));
    // Classes that lie wholly apart leave one side empty. A wider fraction then shows it.
    if (cropped.some(({ length }) => length < 2)) continue;
    const [a, b] = cropped.map(moments);
    const difference = a.mean - b.mean;
    const t = Math.abs(difference) / Math.sqrt(a.varianceOfMean + b.varianceOfMean);
    if (t > largest.t) largest = { t, difference };
  }
  return largest;
}
