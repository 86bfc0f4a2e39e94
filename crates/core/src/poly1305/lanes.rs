//! Horner's rule over n vector lanes (Goll and Gueron, "Vectorization of Poly1305").
//!
//! Lane i takes every nth block and multiplies by r^n. At the end it is multiplied by the power of
//! r that its last block lacks, and the lanes are summed. The loop takes two batches of n blocks a
//! turn, as h r^2n + first r^n + second, so that two multiplications share one pass of carries.

use super::radix26::Radix26;
use super::{Number, add, blocks, fold};
use crate::cpu::Cpu;
use crate::memory::Input;
use crate::simd::{Longs, with_widest};
use bytemuck::Zeroable;

/// The most lanes of any instruction set.
pub const MAX_LANES: usize = 8;

type Vector<F> = <<F as Field>::Isa as Longs>::Vector;

/// A way to hold one number modulo p in each lane of several vectors.
pub trait Field: Copy {
    type Isa: Longs;
    /// Numbers that are small enough to multiply.
    type Limbs: Copy;
    /// Limbs, with whatever else speeds up multiplying by them.
    type Factor;
    /// A sum of limbs and up to two products, before carrying.
    type Sum;

    fn isa(self) -> Self::Isa;
    /// Splits numbers, given as their three 64-bit words with the top one at most 6.
    fn split(self, words: [Vector<Self>; 3]) -> Self::Limbs;
    fn factor(self, limbs: Self::Limbs) -> Self::Factor;
    fn sum(self, limbs: Self::Limbs) -> Self::Sum;
    fn add_product(self, sum: Self::Sum, limbs: Self::Limbs, factor: &Self::Factor) -> Self::Sum;
    fn carry(self, sum: Self::Sum) -> Self::Limbs;
    /// The same limbs, as the next turn of a loop should see them.
    #[inline(always)]
    fn across_turns(self, limbs: Self::Limbs) -> Self::Limbs {
        limbs
    }
    /// Adds up the lanes.
    fn total(self, limbs: Self::Limbs) -> Number;
}

/// Takes in as much from the start of `message` as vectors are quicker for, and splits it off.
#[inline(always)]
pub fn batches(cpu: Cpu, h: Number, r: [u64; 2], message: &mut Input) -> Number {
    // Below this, making the powers of r costs more than the lanes save.
    if cfg!(target_arch = "wasm32") || message.len() < 512 {
        return h;
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(ifma) = <crate::simd::Ifma as crate::simd::Token>::detect(cpu) {
        return crate::simd::Token::vectorize(
            ifma,
            #[inline(always)]
            || evaluate(super::radix44::Radix44(ifma), h, r, message),
        );
    }
    with_widest!(cpu, |isa| if_faster(isa, h, r, message))
}

/// Two lanes of 25 multiplications lose to the 4 full-width ones of `radix64`, except on Arm.
#[inline(always)]
fn if_faster<S: Longs>(isa: S, h: Number, r: [u64; 2], message: &mut Input) -> Number {
    let least_lanes = if cfg!(target_arch = "aarch64") { 2 } else { 4 };
    if S::LANES >= least_lanes { evaluate(Radix26(isa), h, r, message) } else { h }
}

#[inline(always)]
pub fn evaluate<F: Field>(field: F, h: Number, r: [u64; 2], message: &mut Input) -> Number {
    let lanes = F::Isa::LANES;
    let batch_bytes = 16 * lanes;
    let Some(first) = message.take(batch_bytes) else { return h };

    // powers[i] is r^(i + 1).
    let mut powers = [[r[0], r[1], 0]; MAX_LANES];
    for i in 1..lanes {
        powers[i] = blocks(powers[i - 1], r, Input::new(&[0; 16]), 0);
    }
    let zero = field.split([Zeroable::zeroed(); 3]);
    let step_limbs = spread(field, |_| powers[lanes - 1]);
    let step = field.factor(step_limbs);
    let double_step =
        field.factor(field.carry(field.add_product(field.sum(zero), step_limbs, &step)));

    let mut h = spread(field, |block| {
        let number = [first.read(16 * block), first.read(16 * block + 8), 1];
        if block == 0 { add(number, h) } else { number }
    });
    let mut pairs = message.take_up_to(message.len() - message.len() % (2 * batch_bytes));
    while let Some(pair) = pairs.take(2 * batch_bytes) {
        // Hidden from the optimiser, the factors stay in memory, where the multiplier can read them.
        let (step, double_step) = core::hint::black_box((&step, &double_step));
        let sum = field.sum(load(field, pair, batch_bytes));
        let sum = field.add_product(sum, load(field, pair, 0), step);
        h = field.carry(field.add_product(sum, field.across_turns(h), double_step));
    }
    let remaining = field.factor(spread(field, |block| powers[lanes - 1 - block]));
    fold(field.total(field.carry(field.add_product(field.sum(zero), h, &remaining))))
}

/// The batch of blocks at `offset`, each with its bit 128 set.
#[inline(always)]
fn load<F: Field>(field: F, message: Input, offset: usize) -> F::Limbs {
    let [low, high] = field.isa().unzip(message.read(offset));
    field.split([low, high, field.isa().splat(1)])
}

/// Which of the blocks that [`Longs::unzip`] parts ends up in `lane`.
#[inline(always)]
pub fn block_in<S: Longs>(lane: usize) -> usize {
    lane / 2 + lane % 2 * (S::LANES / 2)
}

/// Puts `number(i)` in the lane that `load` gives to block i of a batch.
#[inline(always)]
fn spread<F: Field>(field: F, number: impl Fn(usize) -> Number) -> F::Limbs {
    let lanes = F::Isa::LANES;
    let mut words = [Vector::<F>::zeroed(); 3];
    let longs: &mut [u64] = bytemuck::cast_slice_mut(&mut words);
    for lane in 0..lanes {
        let block = block_in::<F::Isa>(lane);
        [longs[lane], longs[lanes + lane], longs[2 * lanes + lane]] = number(block);
    }
    field.split(words)
}

/// The sum of the lanes of `limb`, times 2^`position`. The sum must be below 2^64.
#[inline(always)]
pub fn weigh<V: bytemuck::Pod>(limb: V, position: u32) -> Number {
    let lanes: &[u64] = bytemuck::cast_slice(core::slice::from_ref(&limb));
    let sum = lanes.iter().fold(0, |sum: u64, lane| sum.wrapping_add(*lane));
    let (low, high) = (sum << (position % 64), sum >> 1 >> (63 - position % 64));
    if position < 64 { [low, high, 0] } else { [0, low, high] }
}
