//! Plain Rust, for any processor.

use super::{Bytes, Longs, Pairs, Token, Words};
use crate::cpu::Cpu;
use core::array::from_fn;

#[derive(Clone, Copy)]
pub struct Portable;

impl Token for Portable {
    #[inline(always)]
    fn detect(_cpu: Cpu) -> Option<Self> {
        Some(Self)
    }

    // Out of line like the others, so that callers do not pay for its stack frame.
    #[inline(never)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

type Quad = [u32; 4];

impl Words for Portable {
    type Vector = Quad;

    #[inline(always)]
    fn splat(self, word: u32) -> Quad {
        [word; 4]
    }
    #[inline(always)]
    fn add(self, a: Quad, b: Quad) -> Quad {
        from_fn(|i| a[i].wrapping_add(b[i]))
    }
    #[inline(always)]
    fn xor(self, a: Quad, b: Quad) -> Quad {
        from_fn(|i| a[i] ^ b[i])
    }
    #[inline(always)]
    fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: Quad) -> Quad {
        from_fn(|i| a[i].rotate_left(LEFT as u32))
    }
    #[inline(always)]
    fn turn<const BY: i32>(self, a: Quad) -> Quad {
        from_fn(|i| a[(i + BY as usize) % 4])
    }
    #[inline(always)]
    fn transpose_words(self, rows: [Quad; 4]) -> [Quad; 4] {
        from_fn(|i| from_fn(|j| rows[j][i]))
    }
    #[inline(always)]
    fn interleave_quads(self, rows: [Quad; 4]) -> [Quad; 4] {
        rows
    }
}

/// One lane.
impl Longs for Portable {
    type Vector = u64;

    #[inline(always)]
    fn splat(self, long: u64) -> u64 {
        long
    }
    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }
    #[inline(always)]
    fn and(self, a: u64, b: u64) -> u64 {
        a & b
    }
    #[inline(always)]
    fn or(self, a: u64, b: u64) -> u64 {
        a | b
    }
    #[inline(always)]
    fn shift_left(self, a: u64, bits: u32) -> u64 {
        a << bits
    }
    #[inline(always)]
    fn shift_right(self, a: u64, bits: u32) -> u64 {
        a >> bits
    }
    #[inline(always)]
    fn multiply(self, a: u64, b: u64) -> u64 {
        a.wrapping_mul(b)
    }
    #[inline(always)]
    fn unzip(self, blocks: [u64; 2]) -> [u64; 2] {
        blocks
    }
}

/// 1 in each byte, and the top bit of each.
const ONES: u64 = 0x0101_0101_0101_0101;
const TOPS: u64 = ONES << 7;

/// Half a quad. Sums leave out the top bit of each byte, so that none carries into the next.
impl Bytes for Portable {
    #[inline(always)]
    fn add_bytes(self, a: u64, b: u64) -> u64 {
        ((a & !TOPS) + (b & !TOPS)) ^ ((a ^ b) & TOPS)
    }
    #[inline(always)]
    fn within(self, a: u64, first: u8, count: u8) -> u64 {
        let at_least = |least: u8| (a & !TOPS) + ONES * u64::from(128 - least);
        let tops = (at_least(first) ^ at_least(first + count)) & !a & TOPS;
        tops | (tops - (tops >> 7))
    }
    #[inline(always)]
    fn shuffle(self, a: u64, order: &[u8; 16]) -> u64 {
        u64::from_le_bytes(from_fn(|i| a.to_le_bytes()[usize::from(order[i] % 8)]))
    }
}

type Pair = [u64; 2];

impl Pairs for Portable {
    type Vector = Pair;

    #[inline(always)]
    fn add(self, a: Pair, b: Pair) -> Pair {
        from_fn(|i| a[i].wrapping_add(b[i]))
    }
    #[inline(always)]
    fn xor(self, a: Pair, b: Pair) -> Pair {
        from_fn(|i| a[i] ^ b[i])
    }
    #[inline(always)]
    fn multiply_low(self, a: [Pair; 2], b: [Pair; 2]) -> [Pair; 2] {
        from_fn(|i| from_fn(|j| (a[i][j] & 0xffff_ffff) * (b[i][j] & 0xffff_ffff)))
    }
    #[inline(always)]
    fn rotate_right<const BITS: i32>(self, a: Pair) -> Pair {
        from_fn(|i| a[i].rotate_right(BITS as u32))
    }
    #[inline(always)]
    fn straddle(self, a: Pair, b: Pair) -> Pair {
        [a[1], b[0]]
    }
}
