//! One block in a WebAssembly vector.

use super::{Block, Blocks, Lookup};
use crate::cpu::Cpu;
use crate::simd::simd128::load_constant;
use crate::simd::{Simd128, Token, intrinsics};
use core::arch::wasm32::*;

impl Simd128 {
    /// A module that was compiled for these instructions does not load without them.
    #[inline(always)]
    pub fn always() -> Self {
        Self::detect(Cpu::detect(0)).expect("simd128 is enabled")
    }
}

impl Blocks for Simd128 {
    type Vector = v128;

    intrinsics! {
        fn xor(self, a: v128, b: v128) -> v128 { v128_xor(a, b) }
        fn and(self, a: v128, b: v128) -> v128 { v128_and(a, b) }
        fn shift_left(self, a: v128, bits: u32) -> v128 { u64x2_shl(a, bits) }
        fn shift_right(self, a: v128, bits: u32) -> v128 { u64x2_shr(a, bits) }
        fn turn<const BY: i32>(self, a: v128) -> v128 {
            match BY {
                1 => u32x4_shuffle::<1, 2, 3, 0>(a, a),
                2 => u32x4_shuffle::<2, 3, 0, 1>(a, a),
                _ => u32x4_shuffle::<3, 0, 1, 2>(a, a),
            }
        }
        fn shuffle(self, a: v128, order: v128) -> v128 { u8x16_swizzle(a, order) }
        fn constant(self, block: &Block) -> v128 { load_constant(block) }
    }
}

impl Lookup for Simd128 {}
