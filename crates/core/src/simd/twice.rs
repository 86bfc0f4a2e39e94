//! Two vectors as one that is twice as wide.

use super::{Token, Words};
use crate::cpu::Cpu;

/// Doubles the chains of instructions that a kernel has under way, and the registers that it needs.
#[derive(Clone, Copy)]
pub struct Twice<S>(pub S);

impl<S: Token> Token for Twice<S> {
    #[inline(always)]
    fn detect(cpu: Cpu) -> Option<Self> {
        S::detect(cpu).map(Self)
    }

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }
}

impl<S: Words> Words for Twice<S> {
    type Vector = [S::Vector; 2];

    #[inline(always)]
    fn splat(self, word: u32) -> Self::Vector {
        [self.0.splat(word); 2]
    }
    #[inline(always)]
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        [self.0.add(a[0], b[0]), self.0.add(a[1], b[1])]
    }
    #[inline(always)]
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        [self.0.xor(a[0], b[0]), self.0.xor(a[1], b[1])]
    }
    #[inline(always)]
    fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: Self::Vector) -> Self::Vector {
        [self.0.rotate::<LEFT, RIGHT>(a[0]), self.0.rotate::<LEFT, RIGHT>(a[1])]
    }
    #[inline(always)]
    fn turn<const BY: i32>(self, a: Self::Vector) -> Self::Vector {
        [self.0.turn::<BY>(a[0]), self.0.turn::<BY>(a[1])]
    }
    #[inline(always)]
    fn pin(self, a: Self::Vector) -> Self::Vector {
        [self.0.pin(a[0]), self.0.pin(a[1])]
    }
    #[inline(always)]
    fn transpose_words(self, [a, b, c, d]: [Self::Vector; 4]) -> [Self::Vector; 4] {
        let low = self.0.transpose_words([a[0], b[0], c[0], d[0]]);
        let high = self.0.transpose_words([a[1], b[1], c[1], d[1]]);
        [[low[0], high[0]], [low[1], high[1]], [low[2], high[2]], [low[3], high[3]]]
    }
    #[inline(always)]
    fn interleave_quads(self, [a, b, c, d]: [Self::Vector; 4]) -> [Self::Vector; 4] {
        let low = self.0.interleave_quads([a[0], b[0], c[0], d[0]]);
        let high = self.0.interleave_quads([a[1], b[1], c[1], d[1]]);
        [[low[0], low[1]], [low[2], low[3]], [high[0], high[1]], [high[2], high[3]]]
    }
}
