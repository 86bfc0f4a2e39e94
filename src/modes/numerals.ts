// Between BigInts and their digits, most significant first. Runs of digits are halved until they fit
// a double, which keeps long ones from taking quadratic time.

export type Digits = number[] | Uint8Array;

export function power(radix: number, exponent: number): bigint {
  return BigInt(radix) ** BigInt(exponent);
}

/** NUM_radix of `digits` from `start` to `end`. */
export function toNumber(
  digits: ArrayLike<number>,
  radix: number,
  start: number,
  end: number,
): bigint {
  if (radix ** (end - start) <= Number.MAX_SAFE_INTEGER) {
    let value = 0;
    for (let i = start; i < end; i++) value = value * radix + digits[i];
    return BigInt(value);
  }
  const middle = (start + end) >>> 1;
  const high = toNumber(digits, radix, start, middle) * power(radix, end - middle);
  return high + toNumber(digits, radix, middle, end);
}

/** STR_radix of `value`, into `digits` from `start` to `end`. */
export function toDigits(
  value: bigint,
  digits: Digits,
  radix: number,
  start: number,
  end: number,
): void {
  if (radix ** (end - start) <= Number.MAX_SAFE_INTEGER) {
    for (let i = end - 1, rest = Number(value); i >= start; i--) {
      digits[i] = rest % radix;
      rest = (rest - digits[i]) / radix;
    }
    return;
  }
  const middle = (start + end) >>> 1;
  const unit = power(radix, end - middle);
  const high = value / unit;
  toDigits(high, digits, radix, start, middle);
  toDigits(value - high * unit, digits, radix, middle, end);
}

/** `toNumber` for bytes, where shifts can stand in for products. */
export function readNumber(bytes: Uint8Array, start: number, end: number): bigint {
  if (end - start <= 6) return toNumber(bytes, 256, start, end);
  const middle = (start + end) >>> 1;
  return (
    (readNumber(bytes, start, middle) << BigInt(8 * (end - middle))) |
    readNumber(bytes, middle, end)
  );
}

export function writeNumber(value: bigint, bytes: Uint8Array, start: number, end: number): void {
  if (end - start <= 6) {
    toDigits(value, bytes, 256, start, end);
    return;
  }
  const middle = (start + end) >>> 1;
  const bits = 8 * (end - middle);
  writeNumber(value >> BigInt(bits), bytes, start, middle);
  writeNumber(BigInt.asUintN(bits, value), bytes, middle, end);
}
