//! Round keys (FIPS 197, sections 5.2 and 5.3.5). Every back end starts from the same ones.

use super::backend::{Backend, with_narrow};
use crate::cpu::Cpu;
use crate::frame::{Failure, Outcome};
use crate::memory::{Data, Input};
use crate::simd::block::{Block, Blocks, NOTHING};
use bytemuck::{Pod, Zeroable, cast};

pub const MAX_ROUND_KEYS: usize = 15;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RoundKeys {
    pub keys: [Block; MAX_ROUND_KEYS],
    /// Read through [`Self::rounds`]. The second half keeps what follows on a 16-byte boundary.
    rounds: [u64; 2],
}

impl RoundKeys {
    /// 10, 12 or 14, whatever bytes the state holds.
    #[inline(always)]
    pub fn rounds(&self) -> usize {
        self.rounds[0].clamp(10, 14) as usize & !1
    }

    pub fn key_length(&self) -> usize {
        4 * (self.rounds() - 6)
    }

    pub fn expand(&mut self, cpu: Cpu, key: &[u8]) -> Outcome {
        if !matches!(key.len(), 16 | 24 | 32) {
            return Err(Failure::Refused);
        }
        self.rounds = [key.len() as u64 / 4 + 6, 0];
        let length = 16 * (self.rounds() + 1);
        let words = Data::in_place(self.keys.as_flattened_mut()).take_up_to(length);
        with_narrow!(cpu, |isa| expand(isa, Input::new(key), words));
        Ok(())
    }

    /// Changes these into the keys of the equivalent inverse cipher, in the order of their use.
    pub fn invert(&mut self, cpu: Cpu) {
        with_narrow!(cpu, |isa| {
            let rounds = self.rounds();
            self.keys[..=rounds].reverse();
            for key in &mut self.keys[1..rounds] {
                *key = isa.first(isa.inverse_mix_columns(isa.broadcast(*key)));
            }
        })
    }
}

/// Each step makes a key's length of words from the last such stretch. `head` is the first four
/// words of a stretch and `tail` the last four. They coincide for AES-128 and overlap for AES-192.
#[inline(always)]
fn expand<S: Backend>(isa: S, key: Input, mut words: Data) {
    const ROTATED_WORD_3: Block = [13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12];
    const WORD_3: Block = [12, 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15];
    const ROUND_CONSTANTS: [u32; 10] = [1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36];

    let tail_at = key.len() - 16;
    let (mut head, mut tail): (S::Vector, S::Vector) = (key.read(0), key.read(tail_at));
    for round_constant in ROUND_CONSTANTS {
        let Some(mut stretch) = words.take(key.len()) else { break };
        stretch.write(tail_at, tail);
        stretch.write(0, head);

        let mixed = isa.sub_words(isa.shuffle(tail, isa.constant(&ROTATED_WORD_3)));
        let sums = isa.xor(running_sums(isa, head), isa.broadcast(cast([round_constant; 4])));
        head = isa.xor(sums, mixed);
        let last = isa.shuffle(head, isa.constant(&WORD_3));
        tail = match key.len() {
            16 => head,
            24 => {
                let [_, shared]: [u64; 2] = cast(head);
                let [_, own]: [u64; 2] =
                    cast(isa.xor(isa.xor(tail, isa.shift_left(tail, 32)), last));
                cast([shared, own])
            }
            _ => isa.xor(running_sums(isa, tail), isa.sub_words(last)),
        };
    }
    words.write(0, head);
}

/// Word `i` becomes the sum of words 0 to `i`.
#[inline(always)]
fn running_sums<S: Blocks>(isa: S, words: S::Vector) -> S::Vector {
    const N: u8 = NOTHING;
    const WORD_1_IN_HIGH_HALF: Block = [N, N, N, N, N, N, N, N, 4, 5, 6, 7, 4, 5, 6, 7];
    let pairs = isa.xor(words, isa.shift_left(words, 32));
    isa.xor(pairs, isa.shuffle(pairs, isa.constant(&WORD_1_IN_HIGH_HALF)))
}
