//! The shuffle tables, which the compiler works out from the arithmetic of AES's field. None of
//! this code runs on a secret.
//!
//! GF(16) is the subfield of the `y` with `y¹⁶ = y`. Choose `t` outside it whose trace `t + t¹⁶`
//! and norm `t¹⁷` are the same element `a`. Then each byte is `x = k + it` for two nibbles `k` and
//! `i`, its conjugate is `k + ai + it`, and their product is `N = k² + aik + ai²`. With `j = i + k`,
//!
//! ```text
//! p = 1/(1/i + a/k) + j = N/(k + ai)
//! q = 1/(1/j + a/k) + i = N/(k + aj)
//! ```
//!
//! take nothing but sums and functions of one nibble. The inverse is the conjugate over `N`:
//!
//! ```text
//! 1/x = (1 + t/a + t/a²)/p + (t/a²)/q
//! ```
//!
//! Any linear map of `1/x` is therefore a look-up by `p` plus a look-up by `q`. For 1/0 the tables
//! hold [`NOTHING`], which acts as infinity: adding a nibble keeps it, and its reciprocal is 0.

use crate::simd::block::{Block, NOTHING};

/// An array of `$value` for each `$i` below `$length`, where a constant cannot call a closure.
macro_rules! tabulate {
    ($length:literal, |$i:ident| $value:expr) => {{
        let mut table = [0; $length];
        let mut $i = 0u8;
        while $i < $length {
            table[$i as usize] = $value;
            $i += 1;
        }
        table
    }};
}

/// Modulo `x⁸ + x⁴ + x³ + x + 1`.
const fn multiply(a: u8, b: u8) -> u8 {
    if b == 0 { 0 } else { (a * (b & 1)) ^ multiply(a << 1 ^ ((a >> 7) * 0x1b), b >> 1) }
}

const fn power(base: u8, exponent: u8) -> u8 {
    if exponent == 0 {
        return 1;
    }
    multiply(power(multiply(base, base), exponent / 2), if exponent % 2 == 1 { base } else { 1 })
}

/// Zero if `b` is.
const fn divide(a: u8, b: u8) -> u8 {
    multiply(a, power(b, 254))
}

/// A map of bytes that is linear over GF(2), as the images of the eight bits.
#[derive(Clone, Copy)]
struct Linear([u8; 8]);

impl Linear {
    const fn times(factor: u8) -> Self {
        Self(tabulate!(8, |bit| multiply(1 << bit, factor)))
    }

    const fn of(self, byte: u8) -> u8 {
        let (mut image, mut bit) = (0, 0);
        while bit < 8 {
            image ^= self.0[bit] * (byte >> bit & 1);
            bit += 1;
        }
        image
    }

    const fn then(self, next: Self) -> Self {
        Self(tabulate!(8, |bit| next.of(self.of(1 << bit))))
    }

    const fn inverse(self) -> Self {
        Self(tabulate!(8, |bit| {
            let mut byte = 0;
            while self.of(byte) != 1 << bit {
                byte += 1;
            }
            byte
        }))
    }

    /// Tables by `p` and by `q` for this map of `1/x`.
    const fn of_inverse(self) -> [Block; 2] {
        let over_q = divide(T, multiply(A, A));
        let over_p = 1 ^ divide(T, A) ^ over_q;
        [
            tabulate!(16, |p| self.of(divide(over_p, FROM_TOWER.of(p)))),
            tabulate!(16, |q| self.of(divide(over_q, FROM_TOWER.of(q)))),
        ]
    }
}

/// 3 generates the field's 255 units, so its 17th power generates the 15 of the subfield.
const GENERATOR: u8 = power(3, 17);

const T: u8 = {
    let mut t = 1;
    while t ^ power(t, 16) != power(t, 17) {
        t += 1;
    }
    t
};
const A: u8 = power(T, 17);

/// The low nibble is `k` and the high one `i`, each in the basis of the generator's powers.
const FROM_TOWER: Linear =
    Linear(tabulate!(8, |bit| multiply(power(GENERATOR, bit % 4), power(T, bit / 4))));
const TO_TOWER: Linear = FROM_TOWER.inverse();

/// The matrix of the S-box (FIPS 197, section 5.1.1).
const AFFINE: Linear = Linear(tabulate!(8, |bit| 0x1f_u8.rotate_left(bit as u32)));
const IDENTITY: Linear = Linear::times(1);

const fn quotients(dividend: u8) -> Block {
    tabulate!(16, |n| if n == 0 {
        NOTHING
    } else {
        TO_TOWER.of(divide(dividend, FROM_TOWER.of(n)))
    })
}

pub const ONE_OVER: Block = quotients(1);
pub const A_OVER: Block = quotients(A);

/// The tables of the cipher or of its inverse.
pub struct Direction {
    /// By the low and the high nibble of a byte: what the S-box inverts, in the tower's basis.
    pub enter: [Block; 2],
    /// By `p` and `q`: the S-box's result times each coefficient of MixColumns, entered again.
    pub multiples: [[Block; 2]; 4],
    /// By `p` and `q`: the S-box's result.
    pub leave: [Block; 2],
    /// Shuffle `n` is ShiftRows, and then gives each cell the one that is `n` rows below it.
    pub gather: [Block; 4],
}

/// The S-box is `before`, an inversion, and `after`. Each row moves left by `shift` more cells.
const fn direction(before: Linear, after: Linear, coefficients: [u8; 4], shift: u8) -> Direction {
    let enter = before.then(TO_TOWER);
    let (mut multiples, mut gather) = ([[[0; 16]; 2]; 4], [[0; 16]; 4]);
    let mut n = 0;
    while n < 4 {
        multiples[n] = after.then(Linear::times(coefficients[n])).then(enter).of_inverse();
        gather[n] = tabulate!(16, |cell| {
            let (column, row) = (cell / 4, (cell + n as u8) % 4);
            (column + shift * row) % 4 * 4 + row
        });
        n += 1;
    }
    let enter = [tabulate!(16, |low| enter.of(low)), tabulate!(16, |high| enter.of(high << 4))];
    Direction { enter, multiples, leave: after.of_inverse(), gather }
}

pub const FORWARD: Direction = direction(IDENTITY, AFFINE, [2, 3, 1, 1], 1);
pub const INVERSE: Direction = direction(AFFINE.inverse(), IDENTITY, [14, 11, 13, 9], 3);
