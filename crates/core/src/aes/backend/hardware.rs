//! AES by the processor's own instructions.

use super::{Aes, BATCH, Backend};
use crate::aes::planes::eight;
use crate::aes::schedule::RoundKeys;
use crate::simd::block::AesRounds;

pub struct Hardware<'a, S, const INVERSE: bool> {
    isa: S,
    keys: &'a RoundKeys,
    /// Read once, since the compiler must assume that writing the output changes `keys`.
    rounds: usize,
}

impl<'a, S: AesRounds, const INVERSE: bool> Hardware<'a, S, INVERSE> {
    #[inline(always)]
    pub fn new(isa: S, keys: &'a RoundKeys) -> Self {
        Self { isa, keys, rounds: keys.rounds() }
    }

    /// The cipher, with a call to `between` after each of its first eight rounds. Work that is
    /// done there runs beside the rounds, on other parts of the processor.
    #[inline(always)]
    pub fn interleaved<const N: usize>(
        &self,
        mut state: [S::Vector; N],
        mut between: impl FnMut(usize, &mut [S::Vector; N]),
    ) -> [S::Vector; N] {
        let (isa, rounds) = (self.isa, self.rounds);
        let first_key = isa.broadcast(self.keys.keys[0]);
        for block in &mut state {
            *block = isa.xor(*block, first_key);
        }
        eight!(|i| {
            self.round(&mut state, 1 + i);
            between(i, &mut state)
        });
        self.round(&mut state, 9);
        for round in [10, 12] {
            if round < rounds {
                self.round(&mut state, round);
                self.round(&mut state, round + 1);
            }
        }
        let key = isa.broadcast(self.keys.keys[rounds]);
        for block in &mut state {
            *block = if INVERSE {
                isa.inverse_last_round(*block, key)
            } else {
                isa.last_round(*block, key)
            };
        }
        state
    }

    #[inline(always)]
    fn round<const N: usize>(&self, state: &mut [S::Vector; N], round: usize) {
        let (isa, key) = (self.isa, self.isa.broadcast(self.keys.keys[round]));
        for block in state {
            *block = if INVERSE { isa.inverse_round(*block, key) } else { isa.round(*block, key) };
        }
    }
}

impl<S: AesRounds, const INVERSE: bool, const N: usize> Aes<S, N> for Hardware<'_, S, INVERSE> {
    #[inline(always)]
    fn apply(&self, blocks: [S::Vector; N]) -> [S::Vector; N] {
        self.interleaved(blocks, |_, _| ())
    }
}

impl<S: AesRounds> Backend for S {
    #[inline(always)]
    fn single<const INVERSE: bool>(self, keys: &RoundKeys) -> impl Aes<S, 1> {
        Hardware::<S, INVERSE>::new(self, keys)
    }

    #[inline(always)]
    fn batched<const INVERSE: bool>(self, keys: &RoundKeys) -> impl Aes<S, BATCH> {
        Hardware::<S, INVERSE>::new(self, keys)
    }

    /// ShiftRows changes nothing when the columns are equal.
    #[inline(always)]
    fn sub_words(self, words: S::Vector) -> S::Vector {
        self.last_round(words, self.zero())
    }

    /// The inverse round undoes the last round before it mixes.
    #[inline(always)]
    fn inverse_mix_columns(self, block: S::Vector) -> S::Vector {
        self.inverse_round(self.last_round(block, self.zero()), self.zero())
    }
}
