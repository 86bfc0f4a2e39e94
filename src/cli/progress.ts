// The progress bar, for a terminal.

import { SingleBar } from 'cli-progress';
import { filesize } from 'filesize';
import type { Progress } from '../formats/io.js';

const size = (bytes: number): string =>
  filesize(bytes, { standard: 'iec', round: 1, pad: bytes >= 1024 });

const WITH_TOTAL = '{percentage}%  {size}  {speed}  {eta_formatted} left';
const WITHOUT_TOTAL = '{size}  {speed}';
/** Room for the longest figures, so that the bar's width does not change. */
const FIGURE_COLUMNS = 50;

function startBar({ bytes, total }: Progress): SingleBar {
  const barsize = Math.min(30, (process.stderr.columns || 80) - FIGURE_COLUMNS);
  const bar = new SingleBar({
    format: total ? `${barsize < 5 ? '' : '[{bar}] '}${WITH_TOTAL}` : WITHOUT_TOTAL,
    barsize: Math.max(barsize, 0),
    barCompleteChar: '#',
    // Cuts a long line. The default turns wrapping off, which a signal would leave that way.
    linewrap: true,
    etaBuffer: 1000,
  });
  bar.start(total ?? 0, bytes, { size: size(bytes), speed: '' });
  return bar;
}

export class ProgressBar {
  readonly #delayMs: number;
  /** Speed is measured from the first report, which comes after any prompt and key derivation. */
  #first: { time: number; bytes: number } | undefined;
  #bar: SingleBar | undefined;
  #isFinished = false;

  /** Work that ends within `delayMs` shows no bar. */
  constructor(delayMs: number) {
    this.#delayMs = delayMs;
  }

  readonly update = (progress: Progress): void => {
    const { bytes } = progress;
    this.#first ??= { time: performance.now(), bytes };
    const elapsedMs = performance.now() - this.#first.time;
    if (this.#isFinished || elapsedMs < this.#delayMs) return;
    this.#bar ??= startBar(progress);
    const speed = (1000 * (bytes - this.#first.bytes)) / elapsedMs;
    // With no progress yet there is no estimate either.
    if (speed > 0) this.#bar.update(bytes, { size: size(bytes), speed: `${size(speed)}/s` });
  };

  /** Leaves the last figures in view, and the cursor on a new line. */
  finish(): void {
    this.#isFinished = true;
    this.#bar?.stop();
  }
}
