// The progress bar, for a terminal.

import type { Progress } from '../formats/io.js';

const REDRAW_MS = 100;
const BAR_COLUMNS = 30;
const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

function size(bytes: number): string {
  let unit = 0;
  while (bytes >= 1024 ** (unit + 1) && unit < UNITS.length - 1) unit++;
  return `${(bytes / 1024 ** unit).toFixed(unit > 0 ? 1 : 0)} ${UNITS[unit]}`;
}

function clock(seconds: number): string {
  const whole = Math.ceil(seconds);
  const pair = (count: number): string => String(Math.floor(count) % 60).padStart(2, '0');
  const minutes =
    whole < 3600 ? Math.floor(whole / 60) : `${Math.floor(whole / 3600)}:${pair(whole / 60)}`;
  return `${minutes}:${pair(whole)}`;
}

/** `speed` is in bytes a second, and 0 until it is known. */
function describe({ bytes, total }: Progress, speed: number, columns: number): string {
  const figures = [size(bytes)];
  if (speed > 0) figures.push(`${size(speed)}/s`);
  if (!total || bytes > total) return figures.join('  ');

  if (speed > 0) figures.push(`${clock((total - bytes) / speed)} left`);
  const text = `${String(Math.floor((100 * bytes) / total)).padStart(3)}%  ${figures.join('  ')}`;
  // The bar leaves room for the longest figures, so that its width does not change.
  const width = Math.min(BAR_COLUMNS, columns - 48);
  if (width < 5) return text;
  return `[${'#'.repeat(Math.floor((width * bytes) / total)).padEnd(width, '-')}] ${text}`;
}

export class ProgressBar {
  readonly #delayMs: number;
  /** Speed is measured from the first report, which comes after any prompt and key derivation. */
  #first: { time: number; bytes: number } | undefined;
  #latest: Progress | undefined;
  #nextDraw = 0;
  #width = 0;

  /** Work that ends within `delayMs` shows no bar. */
  constructor(delayMs: number) {
    this.#delayMs = delayMs;
  }

  readonly update = (progress: Progress): void => {
    const time = performance.now();
    if (!this.#first) {
      this.#first = { time, bytes: progress.bytes };
      this.#nextDraw = time + this.#delayMs;
    }
    this.#latest = progress;
    if (time < this.#nextDraw) return;
    this.#nextDraw = time + REDRAW_MS;
    this.#draw();
  };

  /** Leaves the last figures in view, and the cursor on a new line. */
  finish(): void {
    if (this.#width === 0) return;
    this.#draw();
    process.stderr.write('\n');
    this.#nextDraw = Number.POSITIVE_INFINITY;
    this.#width = 0;
  }

  #draw(): void {
    if (!this.#first || !this.#latest) return;
    const seconds = (performance.now() - this.#first.time) / 1000;
    const speed = (this.#latest.bytes - this.#first.bytes) / seconds;
    const columns = (process.stderr.columns || 80) - 1;
    const line = describe(this.#latest, speed, columns);
    process.stderr.write(`\r${line.padEnd(this.#width).slice(0, columns)}`);
    this.#width = line.length;
  }
}
