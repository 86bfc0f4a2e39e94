//! Counter mode. The counter can be a secret (a generator's state, or GCM's hash of a long nonce),
//! so nothing here branches on where it carries.

use super::backend::Aes;
use super::parallel::{self, Parallel, with_last_block_padded, xor_batch};
use super::schedule::RoundKeys;
use crate::cpu::Cpu;
use crate::memory::Data;
use crate::simd::block::{Block, Blocks};
use bytemuck::{Pod, Zeroable, cast, cast_slice_mut};

/// Which part of the block counts. It wraps within that part.
#[derive(Clone, Copy)]
pub enum Kind {
    /// All of it, big-endian.
    Whole = 0,
    /// The last 32 bits, big-endian, as in GCM.
    Last32 = 1,
    /// The first 32 bits, little-endian, as in GCM-SIV.
    First32 = 2,
}

/// The bits that count in the two kinds that are not `Whole`.
pub const LOW_WORD: u128 = u32::MAX as u128;

pub const UNCHANGED: Block = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
pub const REVERSED: Block = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Counter {
    /// The next counter block as a little-endian number, whose low bits are those that count.
    number: Block,
    kind: u64,
}

impl Counter {
    pub fn new(first: Block, kind: Kind) -> Self {
        let number = match kind {
            Kind::First32 => u128::from_le_bytes(first),
            _ => u128::from_be_bytes(first),
        };
        Self { number: number.to_le_bytes(), kind: kind as u64 }
    }

    pub fn xor(&mut self, cpu: Cpu, keys: &RoundKeys, data: Data) {
        with_last_block_padded(data, |blocks| {
            parallel::run::<false>(cpu, keys, &mut *self, blocks)
        });
    }

    /// Passes over `length` bytes, a whole number of blocks.
    pub fn skip(&mut self, length: u64) {
        let number = u128::from_le_bytes(self.number);
        self.number = add(number, (length / 16) as usize, self.counting()).to_le_bytes();
    }

    /// The bits that count.
    #[inline(always)]
    fn counting(&self) -> u128 {
        if self.kind == Kind::Whole as u64 { u128::MAX } else { LOW_WORD }
    }

    /// The counter blocks for `length` bytes, a whole number of batches, which it then skips.
    /// `counting` has the bits that count. A loop is shorter if that is a constant.
    #[inline(always)]
    pub fn take<S: Blocks, const N: usize>(
        &mut self,
        isa: S,
        length: usize,
        counting: u128,
    ) -> Batches<S, N> {
        let order =
            isa.constant(if self.kind == Kind::First32 as u64 { &UNCHANGED } else { &REVERSED });
        let number = u128::from_le_bytes(self.number);
        self.number = add(number, length / 16, counting).to_le_bytes();
        Batches::new(isa, number, counting, order)
    }
}

/// Adds within the bits of `counting`.
#[inline(always)]
fn add(number: u128, blocks: usize, counting: u128) -> u128 {
    number & !counting | number.wrapping_add(blocks as u128) & counting
}

/// Counter blocks, `N` vectors at a time, for two operations each.
///
/// The number of blocks in a batch is a power of two. Round the first counter down to a multiple of
/// it, `base`. Each counter is then `base` or the next such multiple, with some low bits set. Which
/// of the two it is and which bits it has are the same in every batch, so one mask says both.
pub struct Batches<S: Blocks, const N: usize> {
    isa: S,
    base: u128,
    counting: u128,
    /// The shuffle from a number to a block. The vectors below have been through it.
    order: S::Vector,
    base_block: S::Vector,
    low_bits: S::Vector,
    masks: [S::Vector; N],
}

impl<S: Blocks, const N: usize> Batches<S, N> {
    const BLOCKS: usize = N * S::LANES;

    #[inline(always)]
    fn new(isa: S, number: u128, counting: u128, order: S::Vector) -> Self {
        let low_bits = Self::BLOCKS as u128 - 1;
        let mut masks = [isa.zero(); N];
        let mut position = (number & low_bits) as i64;
        for mask in &mut masks {
            for lane in cast_slice_mut::<_, [i64; 2]>(core::slice::from_mut(mask)) {
                // A position past the next multiple becomes negative, which sets all higher bits.
                let extended = position.wrapping_sub((position & Self::BLOCKS as i64) << 1);
                *lane = [extended, extended >> 63];
                position = position.wrapping_add(1);
            }
            *mask = isa.shuffle(*mask, order);
        }
        let base = number & !low_bits;
        let base_block = isa.shuffle(isa.broadcast(cast(base)), order);
        let low_bits = isa.shuffle(isa.broadcast(cast(low_bits)), order);
        Self { isa, base, counting, order, base_block, low_bits, masks }
    }

    #[inline(always)]
    pub fn next(&mut self) -> [S::Vector; N] {
        let (isa, base_block) = (self.isa, self.base_block);
        self.base = add(self.base, Self::BLOCKS, self.counting);
        self.base_block = isa.shuffle(isa.broadcast(cast(self.base)), self.order);
        let changes = isa.xor(isa.xor(base_block, self.base_block), self.low_bits);
        let mut blocks = self.masks;
        for block in &mut blocks {
            *block = isa.xor(base_block, isa.and(changes, *block));
        }
        blocks
    }
}

impl Parallel for &mut Counter {
    #[inline(always)]
    fn run<S: Blocks, const N: usize>(&mut self, isa: S, aes: &impl Aes<S, N>, mut data: Data) {
        let mut counters = self.take(isa, data.len(), self.counting());
        while let Some(mut batch) = data.take(N * S::BYTES) {
            xor_batch(isa, &mut batch, aes.apply(counters.next()));
        }
    }
}
