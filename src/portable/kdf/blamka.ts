// Argon2's compression function `G` and permutation `P` (RFC 9106, sections 3.5 and 3.6).
// A 64-bit integer is two words, the low one first.

/** The words in a block. */
export const BLOCK = 256;
/** The words in a register. A block is 8 x 8 of them. */
const REGISTER = 4;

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
  for (let row = 0; row < 8; row++) permute(8 * REGISTER * row, REGISTER);
  for (let column = 0; column < 8; column++) permute(REGISTER * column, 8 * REGISTER);
  if (keepsOld) for (let i = 0; i < BLOCK; i++) memory[to + i] ^= z[i] ^ r[i];
  else for (let i = 0; i < BLOCK; i++) memory[to + i] = z[i] ^ r[i];
}

export function wipeScratch(): void {
  r.fill(0);
  z.fill(0);
}

/**
 * What `a + b + 2 * a * b` carries into the high word, given its `low` one. The sum is
 * `2 * (a + 1/2) * (b + 1/2) - 1/2`. As a double that is within 2^14 of the truth, so rounding finds
 * the right multiple of 2^32. Flipping the top bit of `low` takes 2^31 from it, which does the rounding.
 */
function carry(a: number, b: number, low: number): number {
  return (((a >>> 0) + 0.5) * ((b >>> 0) + 0.5) * 2 ** -31 - (low ^ (1 << 31)) * 2 ** -32) | 0;
}

/**
 * `P`, on the eight registers of `z` that are `step` words apart from `at`. The rows of its 4 x 4 matrix
 * are `a` to `d`. Capitals are high words. All four `GB` go in step, since one alone waits on itself.
 */
// biome-ignore format: each line of `GB` is two lines here, for each of the four columns
function permute(at: number, step: number): void {
  // The masks change nothing, but tell the compiler that no index overflows.
  step &= 63;
  const s0 = at & 255, s1 = s0 + step, s2 = s1 + step, s3 = s2 + step;
  const s4 = s3 + step, s5 = s4 + step, s6 = s5 + step, s7 = s6 + step;
  let a0 = z[s0], A0 = z[s0 + 1], a1 = z[s0 + 2], A1 = z[s0 + 3];
  let a2 = z[s1], A2 = z[s1 + 1], a3 = z[s1 + 2], A3 = z[s1 + 3];
  let b0 = z[s2], B0 = z[s2 + 1], b1 = z[s2 + 2], B1 = z[s2 + 3];
  let b2 = z[s3], B2 = z[s3 + 1], b3 = z[s3 + 2], B3 = z[s3 + 3];
  let c0 = z[s4], C0 = z[s4 + 1], c1 = z[s4 + 2], C1 = z[s4 + 3];
  let c2 = z[s5], C2 = z[s5 + 1], c3 = z[s5 + 2], C3 = z[s5 + 3];
  let d0 = z[s6], D0 = z[s6 + 1], d1 = z[s6 + 2], D1 = z[s6 + 3];
  let d2 = z[s7], D2 = z[s7 + 1], d3 = z[s7 + 2], D3 = z[s7 + 3];
  let t: number, T: number;

  for (let areDiagonals = false; ; areDiagonals = true) {
    // a += b + 2 * trunc(a) * trunc(b), and d = (d ^ a) >>> 32
    t = (a0 + b0 + (Math.imul(a0, b0) << 1)) | 0; A0 = (A0 + B0 + carry(a0, b0, t)) | 0; a0 = t;
    t ^= d0; T = D0 ^ A0; d0 = T; D0 = t;
    t = (a1 + b1 + (Math.imul(a1, b1) << 1)) | 0; A1 = (A1 + B1 + carry(a1, b1, t)) | 0; a1 = t;
    t ^= d1; T = D1 ^ A1; d1 = T; D1 = t;
    t = (a2 + b2 + (Math.imul(a2, b2) << 1)) | 0; A2 = (A2 + B2 + carry(a2, b2, t)) | 0; a2 = t;
    t ^= d2; T = D2 ^ A2; d2 = T; D2 = t;
    t = (a3 + b3 + (Math.imul(a3, b3) << 1)) | 0; A3 = (A3 + B3 + carry(a3, b3, t)) | 0; a3 = t;
    t ^= d3; T = D3 ^ A3; d3 = T; D3 = t;
    // c += d + 2 * trunc(c) * trunc(d), and b = (b ^ c) >>> 24
    t = (c0 + d0 + (Math.imul(c0, d0) << 1)) | 0; C0 = (C0 + D0 + carry(c0, d0, t)) | 0; c0 = t;
    t ^= b0; T = B0 ^ C0; b0 = (t >>> 24) | (T << 8); B0 = (T >>> 24) | (t << 8);
    t = (c1 + d1 + (Math.imul(c1, d1) << 1)) | 0; C1 = (C1 + D1 + carry(c1, d1, t)) | 0; c1 = t;
    t ^= b1; T = B1 ^ C1; b1 = (t >>> 24) | (T << 8); B1 = (T >>> 24) | (t << 8);
    t = (c2 + d2 + (Math.imul(c2, d2) << 1)) | 0; C2 = (C2 + D2 + carry(c2, d2, t)) | 0; c2 = t;
    t ^= b2; T = B2 ^ C2; b2 = (t >>> 24) | (T << 8); B2 = (T >>> 24) | (t << 8);
    t = (c3 + d3 + (Math.imul(c3, d3) << 1)) | 0; C3 = (C3 + D3 + carry(c3, d3, t)) | 0; c3 = t;
    t ^= b3; T = B3 ^ C3; b3 = (t >>> 24) | (T << 8); B3 = (T >>> 24) | (t << 8);
    // a += b + 2 * trunc(a) * trunc(b), and d = (d ^ a) >>> 16
    t = (a0 + b0 + (Math.imul(a0, b0) << 1)) | 0; A0 = (A0 + B0 + carry(a0, b0, t)) | 0; a0 = t;
    t ^= d0; T = D0 ^ A0; d0 = (t >>> 16) | (T << 16); D0 = (T >>> 16) | (t << 16);
    t = (a1 + b1 + (Math.imul(a1, b1) << 1)) | 0; A1 = (A1 + B1 + carry(a1, b1, t)) | 0; a1 = t;
    t ^= d1; T = D1 ^ A1; d1 = (t >>> 16) | (T << 16); D1 = (T >>> 16) | (t << 16);
    t = (a2 + b2 + (Math.imul(a2, b2) << 1)) | 0; A2 = (A2 + B2 + carry(a2, b2, t)) | 0; a2 = t;
    t ^= d2; T = D2 ^ A2; d2 = (t >>> 16) | (T << 16); D2 = (T >>> 16) | (t << 16);
    t = (a3 + b3 + (Math.imul(a3, b3) << 1)) | 0; A3 = (A3 + B3 + carry(a3, b3, t)) | 0; a3 = t;
    t ^= d3; T = D3 ^ A3; d3 = (t >>> 16) | (T << 16); D3 = (T >>> 16) | (t << 16);
    // c += d + 2 * trunc(c) * trunc(d), and b = (b ^ c) >>> 63
    t = (c0 + d0 + (Math.imul(c0, d0) << 1)) | 0; C0 = (C0 + D0 + carry(c0, d0, t)) | 0; c0 = t;
    t ^= b0; T = B0 ^ C0; b0 = (T >>> 31) | (t << 1); B0 = (t >>> 31) | (T << 1);
    t = (c1 + d1 + (Math.imul(c1, d1) << 1)) | 0; C1 = (C1 + D1 + carry(c1, d1, t)) | 0; c1 = t;
    t ^= b1; T = B1 ^ C1; b1 = (T >>> 31) | (t << 1); B1 = (t >>> 31) | (T << 1);
    t = (c2 + d2 + (Math.imul(c2, d2) << 1)) | 0; C2 = (C2 + D2 + carry(c2, d2, t)) | 0; c2 = t;
    t ^= b2; T = B2 ^ C2; b2 = (T >>> 31) | (t << 1); B2 = (t >>> 31) | (T << 1);
    t = (c3 + d3 + (Math.imul(c3, d3) << 1)) | 0; C3 = (C3 + D3 + carry(c3, d3, t)) | 0; c3 = t;
    t ^= b3; T = B3 ^ C3; b3 = (T >>> 31) | (t << 1); B3 = (t >>> 31) | (T << 1);
    if (areDiagonals) break;

    // Turning row i left by i places makes columns of the diagonals.
    t = b0; b0 = b1; b1 = b2; b2 = b3; b3 = t;
    T = B0; B0 = B1; B1 = B2; B2 = B3; B3 = T;
    t = c0; c0 = c2; c2 = t; t = c1; c1 = c3; c3 = t;
    T = C0; C0 = C2; C2 = T; T = C1; C1 = C3; C3 = T;
    t = d3; d3 = d2; d2 = d1; d1 = d0; d0 = t;
    T = D3; D3 = D2; D2 = D1; D1 = D0; D0 = T;
  }

  // Each row is turned back.
  z[s0] = a0; z[s0 + 1] = A0; z[s0 + 2] = a1; z[s0 + 3] = A1;
  z[s1] = a2; z[s1 + 1] = A2; z[s1 + 2] = a3; z[s1 + 3] = A3;
  z[s2] = b3; z[s2 + 1] = B3; z[s2 + 2] = b0; z[s2 + 3] = B0;
  z[s3] = b1; z[s3 + 1] = B1; z[s3 + 2] = b2; z[s3 + 3] = B2;
  z[s4] = c2; z[s4 + 1] = C2; z[s4 + 2] = c3; z[s4 + 3] = C3;
  z[s5] = c0; z[s5 + 1] = C0; z[s5 + 2] = c1; z[s5 + 3] = C1;
  z[s6] = d1; z[s6 + 1] = D1; z[s6 + 2] = d2; z[s6 + 3] = D2;
  z[s7] = d3; z[s7 + 1] = D3; z[s7 + 2] = d0; z[s7 + 3] = D0;
}
