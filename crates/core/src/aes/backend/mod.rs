//! The ways to compute AES, none of which has a table in memory.
//!
//! | Processor                 | One block      | A batch of eight vectors |
//! | ------------------------- | -------------- | ------------------------ |
//! | with AES instructions     | [`hardware`]   | [`hardware`]             |
//! | with a byte shuffle       | `permute`      | [`bitsliced`]            |
//! | any other                 | [`portable`]   | [`bitsliced`]            |

mod bitsliced;
pub mod hardware;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod permute;
mod portable;

use super::sbox::AFFINE_CONSTANT;
use super::schedule::RoundKeys;
use crate::simd::block::{Block, Blocks};

/// The vectors in a batch: enough to fill the AES pipelines, and what bitslicing needs.
pub const BATCH: usize = 8;

/// The cipher or its inverse under one key, for `N` vectors at a time.
pub trait Aes<S: Blocks, const N: usize> {
    fn apply(&self, blocks: [S::Vector; N]) -> [S::Vector; N];
}

/// With `INVERSE`, the keys must have been through [`RoundKeys::invert`].
pub trait Backend: Blocks {
    fn single<const INVERSE: bool>(self, keys: &RoundKeys) -> impl Aes<Self, 1>;
    fn batched<const INVERSE: bool>(self, keys: &RoundKeys) -> impl Aes<Self, BATCH>;
    /// SubWord, for a block whose four words are equal.
    fn sub_words(self, words: Self::Vector) -> Self::Vector;

    /// The formula is that of [`super::planes::inverse_mix_columns`], on the bytes of a block.
    #[inline(always)]
    fn inverse_mix_columns(self, a: Self::Vector) -> Self::Vector {
        let sum = self.xor(a, self.shuffle(a, self.constant(&TWO_BELOW)));
        mix_columns(self, self.xor(a, double(self, double(self, sum))))
    }
}

/// The shuffles that give each cell of the state the one below it, and the one below that.
const BELOW: Block = [1, 2, 3, 0, 5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12];
const TWO_BELOW: Block = [2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13];

/// The formula is that of [`super::planes::mix_columns`].
#[inline(always)]
fn mix_columns<S: Blocks>(isa: S, a: S::Vector) -> S::Vector {
    let b = isa.shuffle(a, isa.constant(&BELOW));
    let sum = isa.xor(a, b);
    isa.xor(isa.xor(b, isa.shuffle(sum, isa.constant(&TWO_BELOW))), double(isa, sum))
}

/// Multiplies each byte by `x`. A bit that is carried out comes back as `(x + 1)(x³ + 1)`.
#[inline(always)]
fn double<S: Blocks>(isa: S, bytes: S::Vector) -> S::Vector {
    let top = isa.and(bytes, isa.constant(&[0x80; 16]));
    let carry = isa.xor(isa.shift_right(top, 7), isa.shift_right(top, 6));
    isa.xor(isa.shift_left(isa.xor(bytes, top), 1), isa.xor(carry, isa.shift_left(carry, 3)))
}

/// A round key for an S-box that leaves out its constant. The constant goes into each key that
/// follows an S-box or, in the inverse cipher, each that comes before one.
#[inline(always)]
fn key_with_constant<S: Blocks>(
    isa: S,
    keys: &RoundKeys,
    round: usize,
    inverse: bool,
) -> S::Vector {
    let key = isa.broadcast(keys.keys[round]);
    let plain_round = if inverse { keys.rounds() } else { 0 };
    if round == plain_round { key } else { isa.xor(key, isa.constant(&[AFFINE_CONSTANT; 16])) }
}

/// Evaluates `$work` in a function of its own. The rounds in software are long enough for all modes
/// to share one copy.
macro_rules! out_of_line {
    ($isa:expr, $work:expr) => {
        $crate::aes::backend::call_vectorized(
            $isa,
            #[inline(always)]
            || $work,
        )
    };
}
use out_of_line;

#[inline(never)]
fn call_vectorized<S: Blocks, R>(isa: S, work: impl FnOnce() -> R) -> R {
    isa.vectorize(work)
}

/// Evaluates `$work` with `$isa` bound to the best token of one lane.
macro_rules! with_narrow {
    ($cpu:expr, |$isa:ident| $work:expr) => {
        $crate::simd::block::with_blocks!($cpu, |$isa| $work, x86: [AesNi])
    };
}

/// Evaluates `$work` with `$isa` bound to the widest token.
macro_rules! with_wide {
    ($cpu:expr, |$isa:ident| $work:expr) => {
        $crate::simd::block::with_blocks!(
            $cpu, |$isa| $work, x86: [Vaes512, Vaes256, AesAvx, AesNi]
        )
    };
}
pub(super) use {with_narrow, with_wide};
