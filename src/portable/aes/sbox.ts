// The S-box as the 113-gate circuit from Boyar and Peralta's circuit minimization work, with their
// names: x0 and s0 are the most significant bits.

import { PLANES, stateWords } from './planes.js';

const words = /* @__PURE__ */ stateWords();

/** The S-box, in place on one to four groups of eight planes at `PLANES`. */
export function subBytes(groups: number): void {
  const state = words;
  for (let group = 0; group < groups; group++) {
    // The mask changes nothing, but lets V8 drop the bounds checks.
    const at = PLANES + 8 * (group & 3);
    const x0 = state[at + 7];
    const x1 = state[at + 6];
    const x2 = state[at + 5];
    const x3 = state[at + 4];
    const x4 = state[at + 3];
    const x5 = state[at + 2];
    const x6 = state[at + 1];
    const x7 = state[at];

    // Into the tower field GF(((2^2)^2)^2).
    const y14 = x3 ^ x5;
    const y13 = x0 ^ x6;
    const y9 = x0 ^ x3;
    const y8 = x0 ^ x5;
    const t0 = x1 ^ x2;
    const y1 = t0 ^ x7;
    const y4 = y1 ^ x3;
    const y12 = y13 ^ y14;
    const y2 = y1 ^ x0;
    const y5 = y1 ^ x6;
    const y3 = y5 ^ y8;
    const t1 = x4 ^ y12;
    const y15 = t1 ^ x5;
    const y20 = t1 ^ x1;
    const y6 = y15 ^ x7;
    const y10 = y15 ^ t0;
    const y11 = y20 ^ y9;
    const y7 = x7 ^ y11;
    const y17 = y10 ^ y11;
    const y16 = t0 ^ y11;

    // The norm, in GF(2^4).
    const t2 = y12 & y15;
    const t7 = y13 & y16;
    const t12 = y9 & y11;
    const t14 = (y14 & y17) ^ t12;
    const t16 = (y8 & y10) ^ t12;
    const t21 = (y3 & y6) ^ t2 ^ t14 ^ y20;
    const t22 = (y4 & x7) ^ t2 ^ t16 ^ y10 ^ y8;
    const t23 = (y5 & y1) ^ t7 ^ t14 ^ y13 ^ y16;
    const t24 = (y2 & y7) ^ t7 ^ t16 ^ x0 ^ y16;

    // Its inverse.
    const t25 = t21 ^ t22;
    const t26 = t21 & t23;
    const t27 = t24 ^ t26;
    const t29 = (t25 & t27) ^ t22;
    const t33 = ((t22 ^ t26) & (t23 ^ t24)) ^ t24;
    const t36 = t24 & (t27 ^ t33);
    const t37 = t36 ^ t23 ^ t33;
    const t40 = t25 ^ (t29 & (t27 ^ t36));
    const t41 = t40 ^ t37;
    const t42 = t29 ^ t33;
    const t43 = t29 ^ t40;
    const t44 = t33 ^ t37;
    const t45 = t42 ^ t41;

    // The products that give the inverse in GF(2^8), and the way out, with the affine map.
    const z0 = t44 & y15;
    const z3 = t43 & y16;
    const z12 = t43 & y13;
    const z15 = t42 & y9;
    const tc1 = z15 ^ (t45 & y14);
    const tc2 = (t37 & y3) ^ tc1;
    const tc3 = (t44 & y12) ^ tc2;
    const tc4 = z0 ^ (t33 & x7);
    const tc6 = z3 ^ (t40 & y1);
    const tc8 = (t45 & y17) ^ tc6;
    const tc10 = tc8 ^ (t41 & y10) ^ z12 ^ tc4;
    const tc14 = tc4 ^ z3 ^ (t29 & y7);
    const tc16 = (t42 & y11) ^ tc8;
    const tc17 = (t29 & y2) ^ tc10;
    const tc18 = (t40 & y5) ^ tc1 ^ tc14;
    const s3 = tc3 ^ tc6 ^ (t37 & y6) ^ z0;
    state[at + 7] = tc3 ^ tc16;
    state[at + 6] = ~(s3 ^ tc16);
    state[at + 5] = ~(tc17 ^ z15 ^ tc16 ^ (t41 & y8));
    state[at + 4] = s3;
    state[at + 3] = tc14 ^ s3;
    state[at + 2] = tc2 ^ (t33 & y4) ^ tc17;
    state[at + 1] = ~(tc10 ^ tc18);
    state[at] = ~(z12 ^ tc18);
  }
}
