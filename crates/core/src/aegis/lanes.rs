//! Runs a variant at any degree on any width of vector.
//!
//! The lanes of AEGIS-128X and AEGIS-256X meet only in the tag. So a vector takes as many as it
//! holds through the data, with their state in registers, and then goes back for the next ones.

use super::ring::{Ring, Rings};
use super::variants::Variant;
use crate::aes::planes::eight;
use crate::memory::{Data, Input};
use crate::simd::block::Block;
use bytemuck::{Zeroable, bytes_of, bytes_of_mut, cast};
use core::marker::PhantomData;

pub const MAX_DEGREE: usize = 4;

const LANE_NUMBERS: [u128; MAX_DEGREE] = [0, 1, 2, 3];

/// `matrix[j][i]` is block `j` of lane `i`, which the specification calls `V[j,i]`.
pub type Matrix = [[Block; MAX_DEGREE]; 8];

/// Data that is gone through several times goes in pieces of this size, which stay in the cache.
const PIECE_BYTES: usize = 1024;

/// Evaluates `$work` with `$isa` bound to the widest token that `$degree` lanes fill.
macro_rules! with_lanes {
    ($cpu:expr, $degree:expr, |$isa:ident| $work:expr) => {{
        let too_wide = match $degree {
            1 => $crate::cpu::feature::VAES,
            2 => $crate::cpu::feature::AVX512,
            _ => 0,
        };
        $crate::simd::block::with_blocks!(
            $cpu.without(too_wide), |$isa| $work, x86: [Vaes512, Vaes256, AesAvx, AesNi]
        )
    }};
}
pub(super) use with_lanes;

pub struct Lanes<'a, V, S> {
    isa: S,
    degree: usize,
    matrix: &'a mut Matrix,
    variant: PhantomData<V>,
}

impl<'a, V: Variant, S: Rings> Lanes<'a, V, S> {
    /// `degree` is 1, 2 or 4, and `isa` comes from `with_lanes!`.
    #[inline(always)]
    pub fn new(isa: S, degree: usize, matrix: &'a mut Matrix) -> Self {
        Self { isa, degree, matrix, variant: PhantomData }
    }

    /// The bytes that one update takes in.
    #[inline(always)]
    pub fn rate(&self) -> usize {
        16 * self.degree * V::INPUTS_AT.len()
    }

    /// `length`, rounded down to whole updates.
    #[inline(always)]
    pub fn whole(&self, length: usize) -> usize {
        length & !(self.rate() - 1)
    }

    /// Adds a message where an update would, and does no rounds.
    pub fn add_message(&mut self, message: [u128; 2 * MAX_DEGREE]) {
        for (part, &j) in message.chunks(self.degree).zip(V::INPUTS_AT) {
            for (block, m) in self.matrix[j].iter_mut().zip(part) {
                *block = (u128::from_le_bytes(*block) ^ m).to_le_bytes();
            }
        }
    }

    #[inline(always)]
    pub fn init(&mut self, key: &[Block; 2], nonce: &[Block; 2]) {
        let isa = self.isa;
        isa.step(
            #[inline(always)]
            || {
                let key = [isa.broadcast(key[0]), isa.broadcast(key[1])];
                let nonce = [isa.broadcast(nonce[0]), isa.broadcast(nonce[1])];
                // A lane's context is its number, and then that of the last lane.
                let last_lane = isa.broadcast(cast((self.degree as u128 - 1) << 8));
                for at in self.groups() {
                    let context = isa.xor(Input::new(bytes_of(&LANE_NUMBERS)).read(at), last_lane);
                    self.store(at, &V::init(isa, key, nonce, context));
                }
            },
        )
    }

    /// Takes whole updates.
    #[inline(always)]
    pub fn absorb(&mut self, mut input: Input) {
        let isa = self.isa;
        isa.step(
            #[inline(always)]
            || {
                let part = 16 * self.degree.clamp(S::LANES, MAX_DEGREE);
                let rate = part * V::INPUTS_AT.len();
                while !input.is_empty() {
                    let piece = input.take_up_to(self.piece_bytes());
                    for at in self.groups() {
                        let (mut state, mut rest) = (self.load(at), piece);
                        while let Some(ai) = rest.take(rate) {
                            V::update(isa, &mut state, Self::read(ai, at, part));
                        }
                        self.store(at, &state);
                    }
                }
            },
        )
    }

    /// Takes whole updates.
    #[inline(always)]
    pub fn crypt<const DECRYPT: bool>(&mut self, mut data: Data) {
        let isa = self.isa;
        isa.step(
            #[inline(always)]
            || {
                let part = 16 * self.degree.clamp(S::LANES, MAX_DEGREE);
                let rate = part * V::INPUTS_AT.len();
                while !data.is_empty() {
                    let mut piece = data.take_up_to(self.piece_bytes());
                    for at in self.groups() {
                        let (mut state, mut rest) = (self.load(at), piece.reborrow());
                        while let Some(mut text) = rest.take(rate) {
                            let mut message = Self::read(text.input(), at, part);
                            let z = V::keystream(isa, isa.blocks(&state));
                            for i in 0..V::INPUTS_AT.len() {
                                let output = isa.xor(message[i], z[i]);
                                text.write(at + i * part, output);
                                if DECRYPT {
                                    message[i] = output;
                                }
                            }
                            V::update(isa, &mut state, message);
                        }
                        self.store(at, &state);
                    }
                }
            },
        )
    }

    /// The updates of Finalize, which take in two numbers.
    #[inline(always)]
    pub fn finalize(&mut self, numbers: [u64; 2]) {
        let (isa, u) = (self.isa, cast(numbers));
        isa.step(
            #[inline(always)]
            || {
                for at in self.groups() {
                    let mut state = self.load(at);
                    let mut t = V::Message::zeroed();
                    for i in 0..V::INPUTS_AT.len() {
                        t[i] = isa.xor(
                            Input::new(bytes_of(&self.matrix[V::LENGTHS_AT])).read(at),
                            isa.broadcast(u),
                        );
                    }
                    for _ in 0..7 {
                        V::update(isa, &mut state, t);
                    }
                    self.store(at, &state);
                }
            },
        )
    }

    /// The share of the lanes at `at` in the input of one update, which has parts of `part` bytes.
    #[inline(always)]
    fn read(input: Input, at: usize, part: usize) -> V::Message<S::Vector> {
        let mut message = V::Message::zeroed();
        for i in 0..V::INPUTS_AT.len() {
            message[i] = input.read(at + i * part);
        }
        message
    }

    /// The byte offset, within a row of the matrix, of each vector of lanes.
    #[inline(always)]
    fn groups(&self) -> impl Iterator<Item = usize> + use<S, V> {
        (0..self.degree.min(MAX_DEGREE) / S::LANES).map(|group| group * S::BYTES)
    }

    #[inline(always)]
    fn piece_bytes(&self) -> usize {
        if self.degree > S::LANES { PIECE_BYTES } else { usize::MAX }
    }

    #[inline(always)]
    fn load(&self, at: usize) -> Ring<S> {
        self.isa.ring(eight!(|j| Input::new(bytes_of(&self.matrix[j])).read(at)))
    }

    #[inline(always)]
    fn store(&mut self, at: usize, state: &Ring<S>) {
        let blocks = self.isa.final_blocks(state);
        for j in 0..V::BLOCKS {
            Data::in_place(bytes_of_mut(&mut self.matrix[j])).write(at, blocks[j]);
        }
    }
}
