// Argon2's compression function `G` and permutation `P` (RFC 9106, sections 3.5 and 3.6).
// A 64-bit integer is two words, the low one first.

/** The words in a block. */
export const BLOCK = 256;

const r = /* @__PURE__ */ new Int32Array(BLOCK);
const z = /* @__PURE__ */ new Int32Array(BLOCK);

/** Sets the block at `to` to `G` of those at `x` and `y`, XORed with what it held if `keepsOld`. */
export function compress(
  memory: Int32Array,
  x: number,
  y: number,
  to: number,
  keepsOld: boolean,
): void {
  for (let i = 0; i < BLOCK; i++) z[i] = r[i] = memory[x + i] ^ memory[y + i];
  permuteAll();
  const kept = keepsOld ? -1 : 0;
  for (let i = 0; i < BLOCK; i++) memory[to + i] = z[i] ^ r[i] ^ (memory[to + i] & kept);
}

export function wipeScratch(): void {
  r.fill(0);
  z.fill(0);
}

/**
 * Where in `z` the four arguments of each `GB` are, in order: for `P` on the rows of registers and
 * then on the columns, the columns of each 4 x 4 matrix of `v_i` and then its diagonals.
 */
function listArguments(): Uint8Array {
  return Uint8Array.from({ length: 512 }, (_, n) => {
    const [argument, gb, p, isDiagonal, isColumn] = [
      n & 3,
      (n >> 2) & 3,
      (n >> 4) & 7,
      (n >> 7) & 1,
      n >> 8,
    ];
    const v = 4 * argument + ((gb + isDiagonal * argument) % 4);
    const register = isColumn ? 8 * (v >> 1) + p : 8 * p + (v >> 1);
    return 4 * register + 2 * (v & 1);
  });
}

const ARGUMENTS = /* @__PURE__ */ listArguments();

/** The low word of `a + b + 2 * a * b`. */
const low = (a: number, b: number): number => (a + b + (Math.imul(a, b) << 1)) | 0;

/**
 * What that sum carries into the high word, given its `low` one. As a double the sum is within 2^14
 * of the truth, so rounding finds the right multiple of 2^32.
 */
function carry(a: number, b: number, low: number): number {
  const x = a >>> 0;
  const y = b >>> 0;
  return ((2 * x * y + (x + y - (low >>> 0) + 0x80000000)) * (1 / 0x100000000)) | 0;
}

/** Two `GB` at a time, on `a` to `d` and `e` to `h`. One alone waits on itself, and is a third slower. */
// biome-ignore format: a line for each of the specification's
function permuteAll(): void {
  for (let i = 0; i < ARGUMENTS.length; i += 8) {
    const a = ARGUMENTS[i], b = ARGUMENTS[i + 1], c = ARGUMENTS[i + 2], d = ARGUMENTS[i + 3];
    const e = ARGUMENTS[i + 4], f = ARGUMENTS[i + 5], g = ARGUMENTS[i + 6], h = ARGUMENTS[i + 7];
    let a0 = z[a], a1 = z[a + 1], b0 = z[b], b1 = z[b + 1];
    let c0 = z[c], c1 = z[c + 1], d0 = z[d], d1 = z[d + 1];
    let e0 = z[e], e1 = z[e + 1], f0 = z[f], f1 = z[f + 1];
    let g0 = z[g], g1 = z[g + 1], h0 = z[h], h1 = z[h + 1];
    let t0: number, t1: number;

    t0 = low(a0, b0); a1 = (a1 + b1 + carry(a0, b0, t0)) | 0; a0 = t0;
    t0 = d0 ^ a0; t1 = d1 ^ a1; d0 = t1; d1 = t0;
    t0 = low(e0, f0); e1 = (e1 + f1 + carry(e0, f0, t0)) | 0; e0 = t0;
    t0 = h0 ^ e0; t1 = h1 ^ e1; h0 = t1; h1 = t0;

    t0 = low(c0, d0); c1 = (c1 + d1 + carry(c0, d0, t0)) | 0; c0 = t0;
    t0 = b0 ^ c0; t1 = b1 ^ c1; b0 = (t0 >>> 24) | (t1 << 8); b1 = (t1 >>> 24) | (t0 << 8);
    t0 = low(g0, h0); g1 = (g1 + h1 + carry(g0, h0, t0)) | 0; g0 = t0;
    t0 = f0 ^ g0; t1 = f1 ^ g1; f0 = (t0 >>> 24) | (t1 << 8); f1 = (t1 >>> 24) | (t0 << 8);

    t0 = low(a0, b0); a1 = (a1 + b1 + carry(a0, b0, t0)) | 0; a0 = t0;
    t0 = d0 ^ a0; t1 = d1 ^ a1; d0 = (t0 >>> 16) | (t1 << 16); d1 = (t1 >>> 16) | (t0 << 16);
    t0 = low(e0, f0); e1 = (e1 + f1 + carry(e0, f0, t0)) | 0; e0 = t0;
    t0 = h0 ^ e0; t1 = h1 ^ e1; h0 = (t0 >>> 16) | (t1 << 16); h1 = (t1 >>> 16) | (t0 << 16);

    t0 = low(c0, d0); c1 = (c1 + d1 + carry(c0, d0, t0)) | 0; c0 = t0;
    t0 = b0 ^ c0; t1 = b1 ^ c1; b0 = (t1 >>> 31) | (t0 << 1); b1 = (t0 >>> 31) | (t1 << 1);
    t0 = low(g0, h0); g1 = (g1 + h1 + carry(g0, h0, t0)) | 0; g0 = t0;
    t0 = f0 ^ g0; t1 = f1 ^ g1; f0 = (t1 >>> 31) | (t0 << 1); f1 = (t0 >>> 31) | (t1 << 1);

    z[a] = a0; z[a + 1] = a1; z[b] = b0; z[b + 1] = b1;
    z[c] = c0; z[c + 1] = c1; z[d] = d0; z[d + 1] = d1;
    z[e] = e0; z[e + 1] = e1; z[f] = f0; z[f + 1] = f1;
    z[g] = g0; z[g + 1] = g1; z[h] = h0; z[h + 1] = h1;
  }
}
