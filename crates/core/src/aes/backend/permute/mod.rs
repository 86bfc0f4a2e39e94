//! AES on one block by vector permutes, after Hamburg, "Accelerating AES with vector permute
//! instructions" (2009).
//!
//! A byte shuffle is sixteen look-ups in a 16-entry table that lies in a register. That is enough
//! to invert in GF(256) once a byte is written as two elements of GF(16), as [`tower`] explains.
//! The state stays in that basis from the first round to the last.

mod tower;

use super::bitsliced::Bitsliced;
use super::{Aes, BATCH, Backend, key_with_constant, out_of_line};
use crate::aes::sbox::AFFINE_CONSTANT;
use crate::aes::schedule::{MAX_ROUND_KEYS, RoundKeys};
use crate::simd::block::{Baseline, Block, Lookup};
use tower::{A_OVER, Direction, ONE_OVER};

struct Permute<S: Lookup, const INVERSE: bool> {
    isa: S,
    rounds: usize,
    /// In the tower's basis, but for the last.
    keys: [S::Vector; MAX_ROUND_KEYS],
}

impl<S: Lookup, const INVERSE: bool> Permute<S, INVERSE> {
    const TABLES: &Direction = if INVERSE { &tower::INVERSE } else { &tower::FORWARD };

    #[inline(always)]
    fn new(isa: S, keys: &RoundKeys) -> Self {
        let mut this = Self { isa, rounds: keys.rounds(), keys: [isa.zero(); MAX_ROUND_KEYS] };
        out_of_line!(isa, this.enter_keys(keys));
        this
    }

    #[inline(always)]
    fn enter_keys(&mut self, keys: &RoundKeys) {
        let (isa, rounds) = (self.isa, keys.rounds());
        for round in 0..rounds {
            let key = key_with_constant(isa, keys, round, INVERSE);
            self.keys[round] = look_up(isa, &Self::TABLES.enter, isa.nibbles(key));
        }
        self.keys[rounds] = key_with_constant(isa, keys, rounds, INVERSE);
    }

    #[inline(always)]
    fn cipher(&self, block: S::Vector) -> S::Vector {
        let (isa, Direction { enter, leave, gather, .. }) = (self.isa, Self::TABLES);
        let mut state = isa.xor(look_up(isa, enter, isa.nibbles(block)), self.keys[0]);
        for &key in &self.keys[1..self.rounds] {
            state = self.round(state, key);
        }
        let substituted = look_up(isa, leave, invert(isa, state));
        isa.xor(isa.shuffle(substituted, isa.constant(&gather[0])), self.keys[self.rounds])
    }

    #[inline(always)]
    fn round(&self, state: S::Vector, key: S::Vector) -> S::Vector {
        let (isa, Direction { multiples, gather, .. }) = (self.isa, Self::TABLES);
        let inverse = invert(isa, state);
        let (first, last) =
            (look_up(isa, &multiples[0], inverse), look_up(isa, &multiples[3], inverse));
        let (second, third) = match INVERSE {
            // The coefficients are 2, 3, 1, 1.
            false => (isa.xor(first, last), last),
            true => (look_up(isa, &multiples[1], inverse), look_up(isa, &multiples[2], inverse)),
        };
        let first = isa.shuffle(first, isa.constant(&gather[0]));
        let second = isa.shuffle(second, isa.constant(&gather[1]));
        let third = isa.shuffle(third, isa.constant(&gather[2]));
        let last = isa.shuffle(last, isa.constant(&gather[3]));
        isa.xor(isa.xor(isa.xor(last, key), third), isa.xor(first, second))
    }
}

impl<S: Lookup, const INVERSE: bool> Aes<S, 1> for Permute<S, INVERSE> {
    #[inline(always)]
    fn apply(&self, [block]: [S::Vector; 1]) -> [S::Vector; 1] {
        [out_of_line!(self.isa, self.cipher(block))]
    }
}

/// The two nibbles `p` and `q` that determine the inverse of each byte.
#[inline(always)]
fn invert<S: Lookup>(isa: S, state: S::Vector) -> [S::Vector; 2] {
    let one_over = isa.constant(&ONE_OVER);
    let [k, i] = isa.nibbles(state);
    let j = isa.xor(i, k);
    let a_over_k = isa.lookup(isa.constant(&A_OVER), k);
    let p = isa.xor(isa.lookup(one_over, isa.xor(isa.lookup(one_over, i), a_over_k)), j);
    let q = isa.xor(isa.lookup(one_over, isa.xor(isa.lookup(one_over, j), a_over_k)), i);
    [p, q]
}

/// The sum of a function of each nibble.
#[inline(always)]
fn look_up<S: Lookup>(isa: S, tables: &[Block; 2], nibbles: [S::Vector; 2]) -> S::Vector {
    let first = isa.lookup(isa.constant(&tables[0]), nibbles[0]);
    isa.xor(first, isa.lookup(isa.constant(&tables[1]), nibbles[1]))
}

impl Backend for Baseline {
    #[inline(always)]
    fn single<const INVERSE: bool>(self, keys: &RoundKeys) -> impl Aes<Self, 1> {
        Permute::<Self, INVERSE>::new(self, keys)
    }

    #[inline(always)]
    fn batched<const INVERSE: bool>(self, keys: &RoundKeys) -> impl Aes<Self, BATCH> {
        Bitsliced::<Self, INVERSE>::new(self, keys)
    }

    #[inline(always)]
    fn sub_words(self, words: Self::Vector) -> Self::Vector {
        use crate::simd::block::Blocks;
        let Direction { enter, leave, .. } = &tower::FORWARD;
        let inverse = invert(self, look_up(self, enter, self.nibbles(words)));
        self.xor(look_up(self, leave, inverse), self.constant(&[AFFINE_CONSTANT; 16]))
    }
}
