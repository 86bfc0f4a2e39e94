//! AES on one block in plain integers. Only the S-box is bitsliced, over the block's 16 bytes.

use super::bitsliced::Bitsliced;
use super::{Aes, BATCH, Backend, key_with_constant, mix_columns};
use crate::aes::planes::eight;
use crate::aes::sbox::{self, AFFINE_CONSTANT};
use crate::aes::schedule::RoundKeys;
use crate::simd::Portable;
use crate::simd::block::{Block, Blocks};
use bytemuck::cast;

const SHIFT_ROWS: Block = [0, 5, 10, 15, 4, 9, 14, 3, 8, 13, 2, 7, 12, 1, 6, 11];
const INVERSE_SHIFT_ROWS: Block = [0, 13, 10, 7, 4, 1, 14, 11, 8, 5, 2, 15, 12, 9, 6, 3];

/// SubBytes or its inverse, less [`AFFINE_CONSTANT`].
#[inline(never)]
fn substitute<const INVERSE: bool>(block: u128) -> u128 {
    const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;
    const EVERY_FOURTH: u64 = 0x1111_1111_1111_1111;
    // Parts the sixteen low nibbles from the high ones, or joins them again.
    let exchange = |[a, b]: [u64; 2]| {
        let difference = (a >> 4 ^ b) & LOW_NIBBLES;
        [a ^ difference << 4, b ^ difference]
    };
    // Every fourth bit of these words is a plane. The circuit keeps the other bits apart from it.
    let nibbles = exchange(cast(block));
    let planes = eight!(|bit| nibbles[bit / 4] >> (bit % 4));
    let planes = if INVERSE { sbox::inverse_sub_bytes(planes) } else { sbox::sub_bytes(planes) };
    let mut nibbles = [0; 2];
    for bit in 0..8 {
        nibbles[bit / 4] |= (planes[bit] & EVERY_FOURTH) << (bit % 4);
    }
    cast(exchange(nibbles))
}

struct Single<'a, const INVERSE: bool>(&'a RoundKeys);

impl<const INVERSE: bool> Aes<Portable, 1> for Single<'_, INVERSE> {
    #[inline(never)]
    fn apply(&self, [block]: [u128; 1]) -> [u128; 1] {
        let (isa, rounds) = (Portable, self.0.rounds());
        let shift_rows = isa.constant(if INVERSE { &INVERSE_SHIFT_ROWS } else { &SHIFT_ROWS });
        let mut state = block ^ key_with_constant(isa, self.0, 0, INVERSE);
        for round in 1..rounds + 1 {
            state = isa.shuffle(substitute::<INVERSE>(state), shift_rows);
            if round < rounds {
                state =
                    if INVERSE { isa.inverse_mix_columns(state) } else { mix_columns(isa, state) };
            }
            state ^= key_with_constant(isa, self.0, round, INVERSE);
        }
        [state]
    }
}

impl Backend for Portable {
    fn single<const INVERSE: bool>(self, keys: &RoundKeys) -> impl Aes<Self, 1> {
        Single::<INVERSE>(keys)
    }

    fn batched<const INVERSE: bool>(self, keys: &RoundKeys) -> impl Aes<Self, BATCH> {
        Bitsliced::<Self, INVERSE>::new(self, keys)
    }

    fn sub_words(self, words: u128) -> u128 {
        substitute::<false>(words) ^ self.broadcast([AFFINE_CONSTANT; 16])
    }
}
