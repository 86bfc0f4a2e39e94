//! For targets without AES instructions: a token that cannot exist, so that the code which would
//! use one needs no conditions, and is checked and then dropped.

use super::{AesRounds, Blocks, Carryless};
use crate::cpu::Cpu;
use crate::simd::{Token, intrinsics};

#[derive(Clone, Copy)]
pub enum Absent {}

impl Token for Absent {
    #[inline(always)]
    fn detect(_cpu: Cpu) -> Option<Self> {
        None
    }

    fn vectorize<R>(self, _work: impl FnOnce() -> R) -> R {
        match self {}
    }
}

impl Blocks for Absent {
    type Vector = u128;

    intrinsics! {
        fn xor(self, _a: u128, _b: u128) -> u128 { match self {} }
        fn and(self, _a: u128, _b: u128) -> u128 { match self {} }
        fn shift_left(self, _a: u128, _bits: u32) -> u128 { match self {} }
        fn shift_right(self, _a: u128, _bits: u32) -> u128 { match self {} }
        fn turn<const BY: i32>(self, _a: u128) -> u128 { match self {} }
        fn shuffle(self, _a: u128, _order: u128) -> u128 { match self {} }
    }
}

impl AesRounds for Absent {
    intrinsics! {
        fn round(self, _state: u128, _key: u128) -> u128 { match self {} }
        fn last_round(self, _state: u128, _key: u128) -> u128 { match self {} }
        fn inverse_round(self, _state: u128, _key: u128) -> u128 { match self {} }
        fn inverse_last_round(self, _state: u128, _key: u128) -> u128 { match self {} }
    }
}

impl Carryless for Absent {
    intrinsics! {
        fn multiply_low(self, _a: u128, _b: u128) -> u128 { match self {} }
        fn multiply_high(self, _a: u128, _b: u128) -> u128 { match self {} }
    }
}
