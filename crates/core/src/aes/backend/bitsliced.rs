//! AES on eight blocks at a time by logic operations alone. [`planes`] has the steps.

use super::{Aes, BATCH, key_with_constant, out_of_line};
use crate::aes::planes::{self, Planes};
use crate::aes::schedule::{MAX_ROUND_KEYS, RoundKeys};
use crate::simd::block::Blocks;
use bytemuck::Zeroable;

pub struct Bitsliced<S: Blocks, const INVERSE: bool> {
    isa: S,
    rounds: usize,
    keys: [Planes<S>; MAX_ROUND_KEYS],
}

impl<S: Blocks, const INVERSE: bool> Bitsliced<S, INVERSE> {
    /// Sliced keys are eight times as large, and quicker to make again than to keep in the state.
    #[inline(always)]
    pub fn new(isa: S, keys: &RoundKeys) -> Self {
        let mut this = Self { isa, rounds: keys.rounds(), keys: Zeroable::zeroed() };
        out_of_line!(isa, this.slice_keys(keys));
        this
    }

    #[inline(always)]
    fn slice_keys(&mut self, keys: &RoundKeys) {
        for round in 0..keys.rounds() + 1 {
            let key = key_with_constant(self.isa, keys, round, INVERSE);
            self.keys[round] = planes::of_repeated(self.isa, key);
        }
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

impl<S: Blocks, const INVERSE: bool> Aes<S, BATCH> for Bitsliced<S, INVERSE> {
    #[inline(always)]
    fn apply(&self, mut blocks: Planes<S>) -> Planes<S> {
        out_of_line!(self.isa, blocks = self.cipher(blocks));
        blocks
    }
}
