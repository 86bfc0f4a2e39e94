//! Limbs of 44, 44 and 42 bits, for the 52-bit multiplier of AVX-512 IFMA.

use super::lanes::{Field, weigh};
use super::{Number, add};
use crate::simd::{Avx512, Ifma, Longs};
use core::arch::x86_64::__m512i as Vector;

#[derive(Clone, Copy)]
pub struct Radix44(pub Ifma);

impl Radix44 {
    #[inline(always)]
    fn low_bits(self, a: Vector, bits: u32) -> Vector {
        self.isa().and(a, self.isa().splat((1 << bits) - 1))
    }

    #[inline(always)]
    fn times_20(self, a: Vector) -> Vector {
        let isa = self.isa();
        isa.add(isa.shift_left(a, 4), isa.shift_left(a, 2))
    }
}

impl Field for Radix44 {
    type Isa = Avx512;
    /// They are below 2^45, 2^45 and 2^43.
    type Limbs = [Vector; 3];
    /// Limbs 1 and 2 times 20, since 2^132 = 20, then limbs 0 to 2. All are below 2^50.
    type Factor = [Vector; 5];
    /// For each limb, the sums of the products' low 52 bits (below 2^55) and of the rest (2^44).
    type Sum = [[Vector; 2]; 3];

    #[inline(always)]
    fn isa(self) -> Avx512 {
        self.0.avx512()
    }

    #[inline(always)]
    fn split(self, [low, high, top]: [Vector; 3]) -> Self::Limbs {
        let isa = self.isa();
        [
            self.low_bits(low, 44),
            self.low_bits(isa.or(isa.shift_right(low, 44), isa.shift_left(high, 20)), 44),
            isa.or(isa.shift_right(high, 24), isa.shift_left(top, 40)),
        ]
    }

    #[inline(always)]
    fn factor(self, [a, b, c]: Self::Limbs) -> Self::Factor {
        [self.times_20(b), self.times_20(c), a, b, c]
    }

    #[inline(always)]
    fn sum(self, [a, b, c]: Self::Limbs) -> Self::Sum {
        let zero = self.isa().splat(0);
        [[a, zero], [b, zero], [c, zero]]
    }

    #[inline(always)]
    fn add_product(self, mut sum: Self::Sum, limbs: Self::Limbs, by: &Self::Factor) -> Self::Sum {
        for i in 0..3 {
            for k in 0..3 {
                sum[k][0] = self.0.add_product_low(sum[k][0], limbs[i], by[2 + k - i]);
                sum[k][1] = self.0.add_product_high(sum[k][1], limbs[i], by[2 + k - i]);
            }
        }
        sum
    }

    // A high part weighs 2^52, which is 2^8 in the next limb, or 2^10 above the top one.
    #[inline(always)]
    fn carry(self, [[low0, high0], [low1, high1], [low2, high2]]: Self::Sum) -> Self::Limbs {
        let isa = self.isa();
        let limb1 = isa.add(low1, isa.add(isa.shift_right(low0, 44), isa.shift_left(high0, 8)));
        let limb2 = isa.add(low2, isa.add(isa.shift_right(limb1, 44), isa.shift_left(high1, 8)));
        let excess = isa.add(isa.shift_right(limb2, 42), isa.shift_left(high2, 10));
        let limb0 = isa.add(self.low_bits(low0, 44), isa.add(excess, isa.shift_left(excess, 2)));
        [
            self.low_bits(limb0, 44),
            isa.add(self.low_bits(limb1, 44), isa.shift_right(limb0, 44)),
            self.low_bits(limb2, 42),
        ]
    }

    #[inline(always)]
    fn total(self, [a, b, c]: Self::Limbs) -> Number {
        add(add(weigh(a, 0), weigh(b, 44)), weigh(c, 88))
    }
}
