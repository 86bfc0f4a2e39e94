//! The three ways to compute AES, none of which has a table in memory.
//!
//! | Processor                 | One block      | A batch of eight vectors |
//! | ------------------------- | -------------- | ------------------------ |
//! | with AES instructions     | [`hardware`]   | [`hardware`]             |
//! | with a byte shuffle       | `permute`      | [`bitsliced`]            |
//! | any other                 | [`bitsliced`]  | [`bitsliced`]            |

mod bitsliced;
pub mod hardware;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod permute;

use super::sbox::AFFINE_CONSTANT;
use super::schedule::RoundKeys;
use crate::simd::block::Blocks;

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

/// Evaluates `$work` with `$isa` bound to the best token of one lane.
macro_rules! with_narrow {
    ($cpu:expr, |$isa:ident| $work:expr) => {
        $crate::simd::block::with_blocks!($cpu, |$isa| $work, x86: [AesNi])
    };
}

/// Evaluates `$work` with `$isa` bound to the widest token.
macro_rules! with_wide {
    ($cpu:expr, |$isa:ident| $work:expr) => {
        $crate::simd::block::with_blocks!($cpu, |$isa| $work, x86: [Vaes512, Vaes256, AesAvx, AesNi])
    };
}
pub(super) use {with_narrow, with_wide};
