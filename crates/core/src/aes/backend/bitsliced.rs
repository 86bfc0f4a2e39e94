//! AES on eight blocks at a time by logic operations alone. [`planes`] has the steps.

use super::{Aes, BATCH, Backend, key_with_constant};
use crate::aes::planes::{self, Planes, eight};
use crate::aes::sbox::{self, AFFINE_CONSTANT};
use crate::aes::schedule::{MAX_ROUND_KEYS, RoundKeys};
use crate::simd::Portable;
use crate::simd::block::Blocks;
use bytemuck::{Zeroable, cast};

pub struct Bitsliced<S: Blocks, const INVERSE: bool> {
    isa: S,
    rounds: usize,
    keys: [Planes<S>; MAX_ROUND_KEYS],
}

// The two functions that do the work stay out of line, so that all modes share one copy.
impl<S: Blocks, const INVERSE: bool> Bitsliced<S, INVERSE> {
    /// Sliced keys are eight times as large, and quicker to make again than to keep in the state.
    #[inline(always)]
    pub fn new(isa: S, keys: &RoundKeys) -> Self {
        let mut this = Self { isa, rounds: keys.rounds(), keys: Zeroable::zeroed() };
        this.slice_keys(keys);
        this
    }

    #[inline(never)]
    fn slice_keys(&mut self, keys: &RoundKeys) {
        self.isa.vectorize(
            #[inline(always)]
            || {
                for round in 0..keys.rounds() + 1 {
                    let key = key_with_constant(self.isa, keys, round, INVERSE);
                    self.keys[round] = planes::transpose(self.isa, [key; 8]);
                }
            },
        );
    }

    #[inline(never)]
    fn apply_in_place(&self, blocks: &mut Planes<S>) {
        self.isa.vectorize(
            #[inline(always)]
            || *blocks = self.cipher(*blocks),
        );
    }

    #[inline(always)]
    fn cipher(&self, blocks: Planes<S>) -> Planes<S> {
        let isa = self.isa;
        let mut state = planes::transpose(isa, blocks);
        let mut round = 0;
        loop {
            state = planes::add(isa, state, self.keys[round]);
            state = planes::substitute_and_shift::<S, INVERSE>(isa, state);
            round += 1;
            if round == self.rounds {
                return planes::transpose(isa, planes::add(isa, state, self.keys[round]));
            }
            state = match INVERSE {
                false => planes::mix_columns(isa, state),
                true => planes::inverse_mix_columns(isa, state),
            };
        }
    }
}

/// Fewer than eight blocks take as long as eight.
impl<S: Blocks, const INVERSE: bool, const N: usize> Aes<S, N> for Bitsliced<S, INVERSE> {
    #[inline(always)]
    fn apply(&self, mut blocks: [S::Vector; N]) -> [S::Vector; N] {
        let mut batch = eight!(|i| blocks[i % N]);
        self.apply_in_place(&mut batch);
        blocks.copy_from_slice(&batch[..N]);
        blocks
    }
}

impl Backend for Portable {
    fn single<const INVERSE: bool>(self, keys: &RoundKeys) -> impl Aes<Self, 1> {
        Bitsliced::<Self, INVERSE>::new(self, keys)
    }

    fn batched<const INVERSE: bool>(self, keys: &RoundKeys) -> impl Aes<Self, BATCH> {
        Bitsliced::<Self, INVERSE>::new(self, keys)
    }

    /// A plane is the lowest bit of each byte of a word.
    fn sub_words(self, words: u128) -> u128 {
        let planes = sbox::sub_bytes(eight!(|bit| words as u32 >> bit));
        let constant = u32::from_le_bytes([AFFINE_CONSTANT; 4]);
        cast([(0..8).fold(constant, |word, bit| word ^ (planes[bit] & 0x0101_0101) << bit); 4])
    }
}
