//! Five limbs of 26 bits, for multipliers that take 32 bits by 32.

use super::lanes::{Field, weigh};
use super::{Number, add};
use crate::memory::opaque;
use crate::simd::Longs;

#[derive(Clone, Copy)]
pub struct Radix26<S>(pub S);

const MASK: u64 = (1 << 26) - 1;

impl<S: Longs> Radix26<S> {
    /// Moves what limb `from` has above 26 bits into the next one. From the top it wraps, times 5.
    #[inline(always)]
    fn carry_from(self, limbs: &mut [S::Vector; 5], from: usize) {
        let isa = self.0;
        let mut carry = isa.shift_right(limbs[from], 26);
        if from == 4 {
            carry = self.times_5(carry);
        }
        limbs[from] = isa.and(limbs[from], isa.splat(MASK));
        limbs[(from + 1) % 5] = isa.add(limbs[(from + 1) % 5], carry);
    }

    /// Adds the product of limb `I` and the whole factor.
    #[inline(always)]
    fn add_row<const I: usize>(
        self,
        mut sum: [S::Vector; 5],
        limbs: [S::Vector; 5],
        by: &[S::Vector; 9],
    ) -> [S::Vector; 5] {
        for k in 0..5 {
            sum[k] = self.0.add(sum[k], self.0.multiply(limbs[I], by[4 + k - I]));
        }
        sum
    }

    #[inline(always)]
    fn times_5(self, a: S::Vector) -> S::Vector {
        self.0.add(a, self.0.shift_left(a, 2))
    }
}

impl<S: Longs> Field for Radix26<S> {
    type Isa = S;
    /// Each is below 2^27.
    type Limbs = [S::Vector; 5];
    /// Limbs 1 to 4 times 5, then limbs 0 to 4: entry 4 + k is what weighs 2^26k, modulo p.
    type Factor = [S::Vector; 9];
    /// Each is at most ten products below 2^27 * 5 * 2^27, and a limb: below 2^60.
    type Sum = [S::Vector; 5];

    #[inline(always)]
    fn isa(self) -> S {
        self.0
    }

    #[inline(always)]
    fn split(self, [low, high, top]: [S::Vector; 3]) -> Self::Limbs {
        let isa = self.0;
        let mask = isa.splat(MASK);
        [
            isa.and(low, mask),
            isa.and(isa.shift_right(low, 26), mask),
            isa.and(isa.or(isa.shift_right(low, 52), isa.shift_left(high, 12)), mask),
            isa.and(isa.shift_right(high, 14), mask),
            isa.or(isa.shift_right(high, 40), isa.shift_left(top, 24)),
        ]
    }

    #[inline(always)]
    fn factor(self, [a, b, c, d, e]: Self::Limbs) -> Self::Factor {
        [self.times_5(b), self.times_5(c), self.times_5(d), self.times_5(e), a, b, c, d, e]
    }

    #[inline(always)]
    fn sum(self, limbs: Self::Limbs) -> Self::Sum {
        limbs
    }

    #[inline(always)]
    fn add_product(self, sum: Self::Sum, limbs: Self::Limbs, by: &Self::Factor) -> Self::Sum {
        // Not a loop, which the optimiser would leave rolled and working through memory.
        let sum = self.add_row::<0>(sum, limbs, by);
        let sum = self.add_row::<1>(sum, limbs, by);
        let sum = self.add_row::<2>(sum, limbs, by);
        let sum = self.add_row::<3>(sum, limbs, by);
        self.add_row::<4>(sum, limbs, by)
    }

    // Two chains side by side. Limbs 1 and 4 end with a last carry below 2^11 added to them.
    #[inline(always)]
    fn carry(self, mut sum: Self::Sum) -> Self::Limbs {
        self.carry_from(&mut sum, 0);
        self.carry_from(&mut sum, 3);
        self.carry_from(&mut sum, 1);
        self.carry_from(&mut sum, 4);
        self.carry_from(&mut sum, 2);
        self.carry_from(&mut sum, 0);
        self.carry_from(&mut sum, 3);
        sum
    }

    // Knowing that the limbs fit in 32 bits, the optimiser drops the multiplier's own truncation.
    // Code generation does not know it across turns, and then emits whole 64-bit multiplications.
    #[inline(always)]
    fn across_turns(self, [a, b, c, d, e]: Self::Limbs) -> Self::Limbs {
        [opaque(a), opaque(b), opaque(c), opaque(d), opaque(e)]
    }

    #[inline(always)]
    fn total(self, limbs: Self::Limbs) -> Number {
        let mut total = [0; 3];
        for i in 0..5 {
            total = add(total, weigh(limbs[i], 26 * i as u32));
        }
        total
    }
}

/// One block at a time, for WebAssembly, which has no 128-bit product.
#[cfg(target_arch = "wasm32")]
pub struct Horner {
    h: [u64; 5],
    r: [u64; 9],
}

#[cfg(target_arch = "wasm32")]
impl Horner {
    const FIELD: Radix26<crate::simd::Portable> = Radix26(crate::simd::Portable);

    #[inline(always)]
    pub(super) fn new(h: Number, [r0, r1]: [u64; 2]) -> Self {
        Self { h: Self::FIELD.split(h), r: Self::FIELD.factor(Self::FIELD.split([r0, r1, 0])) }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, block: Number) {
        let block = Self::FIELD.split(block);
        let limbs = core::array::from_fn(|i| self.h[i].wrapping_add(block[i]));
        self.h = Self::FIELD.carry(Self::FIELD.add_product([0; 5], limbs, &self.r));
    }

    #[inline(always)]
    pub(super) fn total(self) -> Number {
        Self::FIELD.total(self.h)
    }
}
