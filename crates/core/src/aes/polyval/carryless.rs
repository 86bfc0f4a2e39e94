//! POLYVAL by carry-less multiplication.
//!
//! `n` blocks turn `S` into `(S + X₁)Hⁿ + X₂Hⁿ⁻¹ + ... + XₙH`. Those products are independent, and
//! their sum needs one reduction. The table ends with the powers of `H` in just that order.

use super::{Multiplier, Polyval};
use crate::aes::backend::BATCH;
use crate::aes::planes::eight;
use crate::memory::{Data, Input};
use crate::simd::block::{AesRounds, Carryless};
use bytemuck::cast;

/// A sum of products before reduction, as Karatsuba's three parts: the products of the low halves,
/// of the sums of the halves, and of the high halves.
#[derive(Clone, Copy)]
struct Product<S: Carryless>([S::Vector; 3]);

impl<S: Carryless> Product<S> {
    #[inline(always)]
    fn zero(isa: S) -> Self {
        Self([isa.zero(); 3])
    }

    #[inline(always)]
    fn add(&mut self, isa: S, a: S::Vector, b: S::Vector, sum_of_b: S::Vector) {
        let [low, sums, high] = self.0;
        self.0 = [
            isa.xor(low, isa.multiply_low(a, b)),
            isa.xor(sums, isa.multiply_low(sum_of_halves(isa, a), sum_of_b)),
            isa.xor(high, isa.multiply_high(a, b)),
        ];
    }

    /// Divides by `x¹²⁸`, as in Montgomery's reduction.
    #[inline(always)]
    fn reduce(self, isa: S) -> S::Vector {
        let [low, sums, high] = self.0;
        let middle = isa.xor(sums, isa.xor(low, high));
        isa.xor(high, divide_by_x64(isa, isa.xor(middle, divide_by_x64(isa, low))))
    }
}

#[inline(always)]
fn sum_of_halves<S: Carryless>(isa: S, a: S::Vector) -> S::Vector {
    isa.xor(a, isa.turn::<2>(a))
}

/// Adding the modulus times the low half clears that half, so that a shift is a division.
#[inline(always)]
fn divide_by_x64<S: Carryless>(isa: S, a: S::Vector) -> S::Vector {
    let middle_terms = isa.broadcast(cast([0xc2_u64 << 56, 0]));
    isa.xor(isa.turn::<2>(a), isa.multiply_low(a, middle_terms))
}

#[inline(always)]
fn multiply<S: Carryless>(isa: S, a: S::Vector, b: S::Vector) -> S::Vector {
    let mut product = Product::zero(isa);
    product.add(isa, a, b, sum_of_halves(isa, b));
    product.reduce(isa)
}

impl Polyval {
    /// `Hⁿ` down to `H`.
    #[inline(always)]
    fn powers_from(&self, n: usize) -> Input<'_> {
        Input::new(self.table[self.table.len() - n..].as_flattened())
    }

    /// Whether the table is long enough for [`Batch`].
    #[inline(always)]
    pub fn has_batch_powers<S: Carryless>(&self, _isa: S) -> bool {
        self.powers >= (BATCH * S::LANES) as u64
    }
}

impl<S: Carryless> Multiplier for S {
    #[inline(always)]
    fn prepare(self, hash: &mut Polyval, h: u128, blocks: usize) {
        let (powers, end) = (blocks.clamp(1, BATCH), hash.table.len());
        hash.powers = powers as u64;
        hash.table[end - 1] = h.to_le_bytes();
        for n in 2..powers + 1 {
            let (a, b) = (hash.table[end - n / 2], hash.table[end - n.div_ceil(2)]);
            hash.table[end - n] = self.first(multiply(self, self.broadcast(a), self.broadcast(b)));
        }
    }

    #[inline(always)]
    fn absorb(self, hash: &mut Polyval, mut blocks: Input) {
        let (order, mut sum) = (hash.byte_order(self), self.broadcast(hash.sum));
        let most = hash.powers.clamp(1, hash.table.len() as u64) as usize;
        while !blocks.is_empty() {
            let mut group = blocks.take_up_to(16 * most);
            let mut powers = hash.powers_from(group.len() / 16);
            let mut product = Product::zero(self);
            while let (Some(block), Some(power)) = (group.take(16), powers.take(16)) {
                let (block, power) = (self.shuffle(block.read(0), order), power.read(0));
                product.add(self, self.xor(sum, block), power, sum_of_halves(self, power));
                sum = self.zero();
            }
            sum = product.reduce(self);
        }
        hash.sum = self.first(sum);
    }
}

/// Doubles the table until it has a power for each block of a batch, if there will be a batch.
#[inline(always)]
pub fn add_wide_powers<S: Carryless>(isa: S, hash: &mut Polyval, blocks: usize) {
    let (mut known, end) = (BATCH, hash.table.len());
    while known < BATCH * S::LANES && blocks >= BATCH * S::LANES {
        let (higher, lower) = hash.table[end - 2 * known..].split_at_mut(known);
        let highest = isa.broadcast(lower[0]);
        let mut higher = Data::in_place(higher.as_flattened_mut());
        let lower = Input::new(lower.as_flattened());
        for at in (0..16 * known).step_by(S::BYTES) {
            higher.write(at, multiply(isa, lower.read(at), highest));
        }
        known *= 2;
    }
    hash.powers = known as u64;
}

/// Hashes a batch a vector at a time, so that a caller can put other work in between.
pub struct Batch<'a, S: Carryless> {
    isa: S,
    hash: &'a mut Polyval,
    order: S::Vector,
    sums_of_powers: [S::Vector; BATCH],
    /// The hash so far, in the first lane.
    sum: S::Vector,
    product: Product<S>,
}

impl<'a, S: AesRounds + Carryless> Batch<'a, S> {
    #[inline(always)]
    pub fn new(isa: S, hash: &'a mut Polyval) -> Self {
        let (order, sum) = (hash.byte_order(isa), isa.prepend(hash.sum, isa.zero()));
        let powers = hash.powers_from(BATCH * S::LANES);
        let sums_of_powers = eight!(|i| sum_of_halves(isa, powers.read(i * S::BYTES)));
        Self { isa, hash, order, sums_of_powers, sum, product: Product::zero(isa) }
    }

    /// Steps 0 to 7 take in `batch`. They go backwards, because only the first vector has to wait
    /// for the batch before.
    #[inline(always)]
    pub fn step(&mut self, batch: Input, step: usize) {
        let (isa, i) = (self.isa, BATCH - 1 - step);
        let mut blocks = isa.shuffle(batch.read(i * S::BYTES), self.order);
        if i == 0 {
            blocks = isa.xor(blocks, self.sum);
        }
        let powers = self.hash.powers_from(BATCH * S::LANES).read(i * S::BYTES);
        self.product.add(isa, blocks, powers, self.sums_of_powers[i]);
        for part in &mut self.product.0 {
            *part = isa.pin(*part);
        }
        if i == 0 {
            self.sum = isa.prepend(isa.sum_lanes(self.product.reduce(isa)), isa.zero());
            self.product = Product::zero(isa);
        }
    }

    #[inline(always)]
    pub fn finish(self) {
        self.hash.sum = self.isa.first(self.sum);
    }
}

/// Takes as many whole batches from `input` as it can.
#[inline(always)]
pub fn absorb_batches<S: AesRounds + Carryless>(isa: S, hash: &mut Polyval, input: &mut Input) {
    if hash.has_batch_powers(isa) {
        let (mut hash, mut rest) = (Batch::new(isa, hash), *input);
        while let Some(batch) = rest.take(BATCH * S::BYTES) {
            eight!(|step| hash.step(batch, step));
        }
        hash.finish();
        *input = rest;
    }
}
