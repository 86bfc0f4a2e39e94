//! The state of AEGIS is a ring of blocks, and an update adds to each the AES round of the one
//! before it. With AES instructions that is one instruction a block. Without them the ring stays
//! bitsliced from update to update, and one round serves all of its blocks.

use crate::aes::planes::{by_rows, eight, mix_columns, substitute_and_shift, transpose};
use crate::aes::sbox::AFFINE_CONSTANT;
use crate::simd::Portable;
use crate::simd::block::{AesRounds, Blocks};

/// Up to eight blocks, in the form that the instruction set works on.
pub struct Ring<S: Blocks>([S::Vector; 8]);

/// The methods that have a body here are the bitsliced ones: vector `b` is plane `b`, and bit `j` of
/// each of its bytes belongs to block `j`.
pub trait Rings: Blocks {
    /// Does one step of a call. Bitsliced steps are long, so their callers share one copy of each.
    #[inline(never)]
    fn step(self, work: impl FnOnce()) {
        self.vectorize(work)
    }

    #[inline(always)]
    fn ring(self, blocks: [Self::Vector; 8]) -> Ring<Self> {
        Ring(transpose_out_of_line(self, blocks))
    }

    #[inline(always)]
    fn blocks(self, ring: &Ring<Self>) -> [Self::Vector; 8] {
        transpose(self, ring.0)
    }

    /// The same, for use outside the loops.
    #[inline(always)]
    fn final_blocks(self, ring: &Ring<Self>) -> [Self::Vector; 8] {
        transpose_out_of_line(self, ring.0)
    }

    /// Adds `block` to block `J`.
    #[inline(always)]
    fn add<const J: u32>(self, ring: &mut Ring<Self>, block: Self::Vector) {
        let (block, mask) = (by_rows(self, block), self.constant(const { &[1 << J; 16] }));
        for b in 0..8 {
            let moved = match J.checked_sub(b as u32) {
                Some(up) => self.shift_left(block, up),
                None => self.shift_right(block, b as u32 - J),
            };
            ring.0[b] = self.xor(ring.0[b], self.and(moved, mask));
        }
    }

    /// Replaces each `S[j]` by `AESRound(S[j - 1], S[j])`, around the first `N` blocks.
    #[inline(always)]
    fn advance<const N: usize>(self, ring: &mut Ring<Self>) {
        advance_bitsliced::<Self, N>(self, ring);
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
impl Rings for crate::simd::block::Baseline {}
impl Rings for Portable {}

#[inline(never)]
fn transpose_out_of_line<S: Blocks>(isa: S, vectors: [S::Vector; 8]) -> [S::Vector; 8] {
    isa.vectorize(
        #[inline(always)]
        || transpose(isa, vectors),
    )
}

/// Out of line, so that the five loops share one copy. The round needs every register, so the ring
/// goes through memory either way.
#[inline(never)]
fn advance_bitsliced<S: Blocks, const N: usize>(isa: S, Ring(planes): &mut Ring<S>) {
    isa.vectorize(
        #[inline(always)]
        || {
            let round = mix_columns(isa, substitute_and_shift::<S, false>(isa, *planes));
            let (first, others) = (isa.constant(&[1; 16]), isa.constant(&[!1; 16]));
            let ones = isa.xor(first, others);
            *planes = eight!(|b| {
                let wrapped = isa.and(isa.shift_right(round[b], N as u32 - 1), first);
                let moved = isa.xor(isa.and(isa.shift_left(round[b], 1), others), wrapped);
                let sum = isa.xor(planes[b], moved);
                // MixColumns leaves a column of four equal bytes as it is.
                if AFFINE_CONSTANT >> b & 1 == 1 { isa.xor(sum, ones) } else { sum }
            });
        },
    );
}

impl<S: AesRounds> Rings for S {
    #[inline(always)]
    fn step(self, work: impl FnOnce()) {
        work()
    }

    #[inline(always)]
    fn ring(self, blocks: [S::Vector; 8]) -> Ring<S> {
        Ring(blocks)
    }

    #[inline(always)]
    fn blocks(self, ring: &Ring<S>) -> [S::Vector; 8] {
        ring.0
    }

    #[inline(always)]
    fn final_blocks(self, ring: &Ring<S>) -> [S::Vector; 8] {
        ring.0
    }

    #[inline(always)]
    fn add<const J: u32>(self, Ring(s): &mut Ring<S>, block: S::Vector) {
        s[J as usize] = self.xor(s[J as usize], block);
    }

    #[inline(always)]
    fn advance<const N: usize>(self, Ring(s): &mut Ring<S>) {
        let last = s[N - 1];
        for j in (1..N).rev() {
            s[j] = self.round(s[j - 1], s[j]);
        }
        s[0] = self.round(last, s[0]);
    }
}
