//! One block in a WebAssembly vector.

use super::{Block, Blocks, Lookup};
use crate::cpu::Cpu;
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
    }

    /// The V8 of Node 20 builds a vector literal from two integers at every use. A load is faster,
    /// and a volatile one is not turned back into a literal.
    #[inline(always)]
    fn constant(self, block: &Block) -> v128 {
        #[derive(Clone, Copy)]
        #[repr(C, packed)]
        struct Unaligned(v128);
        // SAFETY: the types have the same size and alignment, and any bytes are a vector.
        unsafe { core::ptr::from_ref(block).cast::<Unaligned>().read_volatile().0 }
    }
}

impl Lookup for Simd128 {}
