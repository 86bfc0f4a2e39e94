export const EMPTY: Uint8Array = /* @__PURE__ */ new Uint8Array(0);

function isLittleEndian(): boolean {
  return new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;
}

export const IS_LITTLE_ENDIAN: boolean = /* @__PURE__ */ isLittleEndian();

/** Whether `value` is a `Uint8Array`: a `Buffer` and one from another realm count. */
export function isBytes(value: unknown): value is Uint8Array {
  return (
    ArrayBuffer.isView(value) &&
    (value instanceof Uint8Array || (value as Uint8Array)[Symbol.toStringTag] === 'Uint8Array')
  );
}

/**
 * Whether `bytes` still has `length`, and so was neither transferred nor resized. Once it has seen a
 * resizable buffer, optimised code in Node 20 can report a length that is gone, but not an element.
 */
export function isIntact(bytes: Uint8Array, length: number): boolean {
  return bytes.length === length && (length === 0 || bytes[0] !== undefined);
}

/** Whether two arrays have a byte of memory in common. */
export function overlaps(a: Uint8Array, b: Uint8Array): boolean {
  return (
    a.length > 0 &&
    b.length > 0 &&
    a.buffer === b.buffer &&
    a.byteOffset < b.byteOffset + b.length &&
    b.byteOffset < a.byteOffset + a.length
  );
}

/** Whether two arrays overlap without starting at the same byte. */
export function isShifted(a: Uint8Array, b: Uint8Array): boolean {
  // Offsets first: asking a short, fresh array for its buffer moves it off the heap.
  return a.byteOffset !== b.byteOffset && overlaps(a, b);
}

/** A plain `Uint8Array` over part of `bytes`, even if that is a `Buffer`. */
export function viewOf(bytes: Uint8Array, start: number, length: number): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, length);
}

/** Compares two arrays of one length, in time that depends on that length alone. */
export function equal(a: Uint8Array, b: Uint8Array): boolean {
  let difference = a.length ^ b.length;
  for (let i = 0; i < a.length; i++) difference |= a[i] ^ b[i];
  return difference === 0;
}

/** Whether every byte is zero, in time that depends on the length alone. */
export function isZeros(bytes: Uint8Array): boolean {
  let bits = 0;
  for (let i = 0; i < bytes.length; i++) bits |= bytes[i];
  return bits === 0;
}

/** For short arrays, where a loop is quicker than `fill`. */
export function wipe(...secrets: Uint8Array[]): void {
  for (const secret of secrets) for (let i = 0; i < secret.length; i++) secret[i] = 0;
}

/**
 * As `target.set(source, at)`, without reading a member of `target`. That could run a caller's code,
 * and in Node 20 it takes a third as long as copying a key.
 */
export function copyInto(target: Uint8Array, source: Uint8Array, at = 0): void {
  Uint8Array.prototype.set.call(target, source, at);
}

/** Gives `use` a secret, which it must be done with when it returns. */
export function wipedAfter<Result>(
  secret: Uint8Array,
  use: (secret: Uint8Array) => Result,
): Result {
  try {
    return use(secret);
  } finally {
    secret.fill(0);
  }
}

/** A new array. It takes a list, since there may be more parts than a call can have arguments. */
export function joinBytes(parts: readonly Uint8Array[]): ReturnType<typeof Uint8Array.of> {
  const result = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    result.set(part, at);
    at += part.length;
  }
  return result;
}
