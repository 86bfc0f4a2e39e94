//! Runs a variant at any degree on any width of vector.
//!
//! The lanes of AEGIS-128X and AEGIS-256X meet only in the tag. So a vector takes as many as it
//! holds through the data, with their state in registers, and then goes back for the next ones.

use super::ring::{Ring, Rings};
use super::variants::Variant;
use crate::aes::planes::eight;
use crate::cpu::{Cpu, feature};
use crate::memory::{Data, Input};
use crate::simd::block::{Block, Blocks, with_blocks};
use bytemuck::{Zeroable, bytes_of, bytes_of_mut, cast};
use core::array::from_fn;
use core::marker::PhantomData;

pub const MAX_DEGREE: usize = 4;

/// `matrix[j][i]` is block `j` of lane `i`, which the specification calls `V[j,i]`.
pub type Matrix = [[Block; MAX_DEGREE]; 8];

/// Data that is gone through several times goes in pieces of this size, which stay in the cache.
const PIECE_BYTES: usize = 1024;

pub struct Lanes<'a, V> {
    cpu: Cpu,
    degree: usize,
    matrix: &'a mut Matrix,
    variant: PhantomData<V>,
}

/// Evaluates `$work` with `$isa` bound to the widest token that the lanes fill.
macro_rules! with_lanes {
    ($lanes:ident, |$isa:ident| $work:expr) => {
        with_blocks!($lanes.cpu, |$isa| $work, x86: [Vaes512, Vaes256, AesAvx, AesNi])
    };
}

impl<'a, V: Variant> Lanes<'a, V> {
    /// `degree` is 1, 2 or 4.
    #[inline(always)]
    pub fn new(cpu: Cpu, degree: usize, matrix: &'a mut Matrix) -> Self {
        let too_wide = match degree {
            1 => feature::VAES,
            2 => feature::AVX512,
            _ => 0,
        };
        Self { cpu: cpu.without(too_wide), degree, matrix, variant: PhantomData }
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

    pub fn init(&mut self, key: &[Block; 2], nonce: &[Block; 2]) {
        with_lanes!(self, |isa| self.init_with(isa, key, nonce));
    }

    /// Takes whole updates.
    pub fn absorb(&mut self, input: Input) {
        with_lanes!(self, |isa| self.absorb_with(isa, input));
    }

    /// Takes whole updates.
    pub fn crypt<const DECRYPT: bool>(&mut self, data: Data) {
        with_lanes!(self, |isa| self.crypt_with::<_, DECRYPT>(isa, data));
    }

    /// The updates of Finalize, which take in two numbers.
    pub fn finalize(&mut self, numbers: [u64; 2]) {
        with_lanes!(self, |isa| self.finalize_with(isa, cast(numbers)));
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
    fn init_with<S: Rings>(&mut self, isa: S, key: &[Block; 2], nonce: &[Block; 2]) {
        let key = [isa.broadcast(key[0]), isa.broadcast(key[1])];
        let nonce = [isa.broadcast(nonce[0]), isa.broadcast(nonce[1])];
        let contexts: [u128; MAX_DEGREE] = from_fn(|lane| (lane | (self.degree - 1) << 8) as u128);
        for at in self.groups::<S>() {
            let context = Input::new(bytes_of(&contexts)).read(at);
            self.store(isa, at, &V::init(isa, key, nonce, context));
        }
    }

    #[inline(always)]
    fn absorb_with<S: Rings>(&mut self, isa: S, mut input: Input) {
        let part = 16 * self.degree.clamp(S::LANES, MAX_DEGREE);
        let rate = part * V::INPUTS_AT.len();
        while !input.is_empty() {
            let piece = input.take_up_to(self.piece_bytes::<S>());
            for at in self.groups::<S>() {
                let (mut state, mut rest) = (self.load(isa, at), piece);
                while let Some(ai) = rest.take(rate) {
                    V::update(isa, &mut state, Self::read::<S>(ai, at, part));
                }
                self.store(isa, at, &state);
            }
        }
    }

    #[inline(always)]
    fn crypt_with<S: Rings, const DECRYPT: bool>(&mut self, isa: S, mut data: Data) {
        let part = 16 * self.degree.clamp(S::LANES, MAX_DEGREE);
        let rate = part * V::INPUTS_AT.len();
        while !data.is_empty() {
            let mut piece = data.take_up_to(self.piece_bytes::<S>());
            for at in self.groups::<S>() {
                let (mut state, mut rest) = (self.load(isa, at), piece.reborrow());
                while let Some(mut text) = rest.take(rate) {
                    let mut message = Self::read::<S>(text.input(), at, part);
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
                self.store(isa, at, &state);
            }
        }
    }

    #[inline(always)]
    fn finalize_with<S: Rings>(&mut self, isa: S, u: Block) {
        for at in self.groups::<S>() {
            let mut state = self.load(isa, at);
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
            self.store(isa, at, &state);
        }
    }

    /// The share of the lanes at `at` in the input of one update, which has parts of `part` bytes.
    #[inline(always)]
    fn read<S: Blocks>(input: Input, at: usize, part: usize) -> V::Message<S::Vector> {
        let mut message = V::Message::zeroed();
        for i in 0..V::INPUTS_AT.len() {
            message[i] = input.read(at + i * part);
        }
        message
    }

    /// The byte offset, within a row of the matrix, of each vector of lanes.
    #[inline(always)]
    fn groups<S: Blocks>(&self) -> impl Iterator<Item = usize> + use<S, V> {
        (0..self.degree.min(MAX_DEGREE) / S::LANES).map(|group| group * S::BYTES)
    }

    #[inline(always)]
    fn piece_bytes<S: Blocks>(&self) -> usize {
        if self.degree > S::LANES { PIECE_BYTES } else { usize::MAX }
    }

    #[inline(always)]
    fn load<S: Rings>(&self, isa: S, at: usize) -> Ring<S> {
        isa.ring(eight!(|j| Input::new(bytes_of(&self.matrix[j])).read(at)))
    }

    #[inline(always)]
    fn store<S: Rings>(&mut self, isa: S, at: usize, state: &Ring<S>) {
        let blocks = isa.final_blocks(state);
        for j in 0..V::BLOCKS {
            Data::in_place(bytes_of_mut(&mut self.matrix[j])).write(at, blocks[j]);
        }
    }
}
