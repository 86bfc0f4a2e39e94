//! One block at a time on 64-bit words, which is the quickest way through a short message.

use super::{Number, add, fold};

pub struct Horner {
    h: Number,
    r: [u64; 2],
}

impl Horner {
    #[inline(always)]
    pub(super) fn new(h: Number, r: [u64; 2]) -> Self {
        Self { h, r }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, block: Number) {
        self.h = multiply(add(self.h, block), self.r);
    }

    #[inline(always)]
    pub(super) fn total(self) -> Number {
        self.h
    }
}

/// Multiplies a number whose top word is at most 6 by a clamped r, whose words are below 2^60.
#[inline(always)]
fn multiply([h0, h1, h2]: Number, [r0, r1]: [u64; 2]) -> Number {
    let product = |a: u64, b: u64| u128::from(a) * u128::from(b);
    // Clamping makes r1 a multiple of 4, so 2^128 r1 = 2^130 (r1 / 4) = 5 (r1 / 4).
    let wrapped_r1 = r1.wrapping_add(r1 >> 2);

    // Each sum is below 2^126, and the top word below 2^63 + 2^62.
    let low = product(h0, r0).wrapping_add(product(h1, wrapped_r1));
    let middle = product(h0, r1)
        .wrapping_add(product(h1, r0))
        .wrapping_add(h2.wrapping_mul(wrapped_r1).into())
        .wrapping_add(low >> 64);
    let top = h2.wrapping_mul(r0).wrapping_add((middle >> 64) as u64);
    fold([low as u64, middle as u64, top])
}
